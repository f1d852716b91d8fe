from skilldash.cli import main

main()
