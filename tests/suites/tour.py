FORMATS = ("markdown", "csv", "latex", "bibtex")


def tour(call):
    columns = ["healthbench-hard:Adjusted score", "healthbench-professional"]
    for name in ("get_table", *(f"get_table_{format}" for format in (*FORMATS, "svg"))):
        call(name, column=columns, average=True)
    slug = call("create_suite")["slug"]
    for name in ("update_suite", "get_suite", *(f"get_suite_{format}" for format in (*FORMATS, "svg"))):
        call(name, slug)
    call("list_suites", page_size=1)
    id = call("create_snapshot")["id"]
    for name in ("get_snapshot", "get_snapshot_changes", *(f"get_snapshot_{format}" for format in (*FORMATS, "eee"))):
        call(name, id)
    call("list_snapshots", page_size=1)
