from tests.client import INSTRUCTION


def tour(call):
    for name in ("get_curve", "get_curve_csv"):
        call(name, INSTRUCTION, x="Actor Model")
    call("get_method_profile", "o3", page_size=1)
    call("get_paper_profile", "2505.08775", page_size=1)
    call("export_results_csv", benchmark="healthbench-hard", method="o3")
    table = "Model,Actor Model,Score\nAlternating RL,Qwen3-8B,76.1\n"
    call("check_table", sent={"files": {"file": ("table.csv", table)}}, benchmark=INSTRUCTION)
    new = {"files": {"file": ("new.csv", table.replace("Alternating RL", "My method"))}}
    call("run_gate", sent=new, benchmark=INSTRUCTION, baseline="Scalarized RL", column=INSTRUCTION)
