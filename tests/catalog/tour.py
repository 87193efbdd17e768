from tests.client import INSTRUCTION


def tour(call):
    for name in ("get_curve", "get_curve_csv"):
        call(name, INSTRUCTION, x="Actor Model")
