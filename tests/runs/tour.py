from tests.runs.tables import table


def tour(call):
    content = table(alder=[1] * 9 + [0], birch=[1] * 2 + [0] * 8)
    call("import_file", sent={"files": {"file": ("scores.csv", content)}}, benchmark="Riddles", direction="higher")
    a, b = (row["id"] for row in call("get_significance", "riddles")["groups"][0]["results"])
    call("list_example_differences", a=a, b=b)
