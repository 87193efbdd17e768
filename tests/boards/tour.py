from tests.client import body


def tour(call):
    call("create_benchmark", sent={"json": {"dataset": "Quiz", "metrics": [{"name": "Score"}]}})
    for evaluator, score in (("Alder Lab", 85.0), ("Birch Lab", 86.1)):
        call("create_result", sent={"json": body("Cedar", score, {"shots": 5}, benchmark="quiz", evaluator=evaluator)})
    call("list_disagreements")
