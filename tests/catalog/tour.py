from tests.client import INSTRUCTION


def tour(call):
    for name in ("get_curve", "get_curve_csv"):
        call(name, INSTRUCTION, x="Actor Model")
    call("get_method_profile", "o3", page_size=1)
    call("get_paper_profile", "2505.08775", page_size=1)
