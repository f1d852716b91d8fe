from detection.patterns import Kind


def test_it_finds_files_that_mirror_each_other(history):
    for _ in range(3):
        history.change().edit("server/api/order.go").edit("web/src/order.ts")
    assert history.only_held()[1].startswith("- `server/api/order.go` and `web/src/order.ts` change together")


def test_it_finds_where_a_new_file_has_to_be_listed(history):
    for name in ("paypal", "klarna", "stripe"):
        history.change().write(f"src/gateways/pay_{name}.rs").edit("src/registry.rs", "// end", f"mod pay_{name};")
    assert (
        history.only_held()[1] == "- When you add a `src/gateways/pay_*.rs` file, also add it to `src/registry.rs`.\n"
    )


def test_it_leaves_out_a_source_file_with_its_test_or_header(history):
    for _ in range(6):
        history.change().edit("src/tax.c").edit("tests/test_tax.c").edit("include/tax.h")
    assert history.patterns(Kind.FILE_GROUP) == []


def test_it_leaves_out_one_burst_of_work(history):
    for _ in range(8):
        history.change(day=0).edit("src/tax.rs").edit("web/form.ts")
    assert "one burst" in history.patterns(Kind.FILE_GROUP)[0].left_out


def test_it_needs_the_link_to_hold_in_both_directions(history):
    for number in range(12):
        session = history.change().edit("src/app.rs")
        if number < 3:
            session.edit("config/flags.toml")
    assert history.patterns(Kind.FILE_GROUP) == []


def test_it_finds_the_files_of_a_gsd_phase(history):
    for _ in range(3):
        history.session().command("gsd:execute-phase", "5").edit("db/schema.sql").edit("src/models.rs")
    assert "5" in {each.file_groups[0].phase for each in history.patterns(Kind.FILE_GROUP)}
