from skilldash.models import Change
from skilldash.writer.plans import FileWrite, Plan


def new_skill(skills, name="deploy"):
    return Plan(
        Change.Kind.NEW,
        skills,
        (
            FileWrite(skills / name / "SKILL.md", None, b"skill\n"),
            FileWrite(skills / name / "references" / "notes.md", None, b"notes\n"),
            FileWrite(skills / name / "scripts" / "run.sh", None, b"true\n", executable=True),
        ),
    )


def edit(path, after, folder=None):
    return Plan(Change.Kind.EDIT, folder or path.parent, (FileWrite(path, path.read_bytes(), after),))


def snapshot(folder):
    return {path.relative_to(folder).as_posix(): path.is_file() and path.read_bytes() for path in folder.rglob("*")}
