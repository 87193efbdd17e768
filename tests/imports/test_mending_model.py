"""Random imports, replacements, undos, corrections and retractions by three owners, against a plain model."""

import random
from dataclasses import dataclass, field

import pytest

from tests.client import ok
from tests.imports.files import active, correct, send, table, undo

OWNERS = ("ana", "ben", "cy")


@dataclass(eq=False)
class Sending:
    id: str
    owner: str
    name: str
    rows: tuple
    undone: bool = False
    successor: "Sending | None" = None

    @property
    def stands(self):
        """Not undone, and without a later version that is not."""
        later = self.successor
        while later and later.undone:
            later = later.successor
        return not self.undone and later is None


@dataclass
class Model:
    """A row is on the board while an import that sent it stands, unless a person has decided otherwise."""

    imports: list = field(default_factory=list)
    owners: dict = field(default_factory=dict)
    corrected: dict = field(default_factory=dict)
    retracted: set = field(default_factory=set)
    # Corrected since they came onto the board. An undo leaves these; only a new version of their file takes them off.
    pinned: set = field(default_factory=set)

    @property
    def claimed(self):
        return {row for sent in self.imports if sent.stands for row in sent.rows}

    @property
    def on_board(self):
        return (self.claimed | self.pinned) - self.retracted

    def own_files(self, owner, name):
        return [sent for sent in self.imports if (sent.owner, sent.name) == (owner, name) and not sent.undone]

    def add(self, sent):
        self.imports.append(sent)
        self.owners = dict.fromkeys(sent.rows, sent.owner) | self.owners

    def replace(self, old, new):
        own = [sent for sent in self.own_files(old.owner, old.name) if sent.stands]
        replaced = [s for s in own[: own.index(old) + 1] if set(s.rows) <= set(old.rows)]
        replaced += [sent for sent in own if sent.rows == new.rows]
        self.add(new)
        for sent in replaced:
            sent.successor = new
        self.pinned -= {row for sent in replaced for row in sent.rows} - self.claimed


def random_rows(chance):
    """Each method has two figures of its own, so that files often share rows and often contradict each other."""
    methods = sorted(chance.sample(range(1, 6), chance.randint(1, 4)))
    return tuple((f"m{method}", 10 * method + chance.randrange(2)) for method in methods)


@pytest.mark.parametrize("seed", range(4))
def test_the_board_holds_what_the_model_says(api, seed):
    chance, model, ids = random.Random(seed), Model(), {}
    tokens = {owner: api.signed("contributor", owner) for owner in OWNERS}
    for step in range(45):
        action = chance.choices(("import", "replace", "undo", "correct", "retract"), (5, 4, 4, 1, 0.5))[0]
        rows, standing = random_rows(chance), [sent for sent in model.imports if sent.stands]
        if action == "import":
            owner, name = chance.choice(OWNERS), chance.choice(("a.csv", "b.csv"))
            if chance.random() < 0.3 and model.imports:
                rows = chance.choice(model.imports).rows
            report = send(api, table(*rows), name, tokens[owner])
            if not any(sent.rows == rows for sent in model.own_files(owner, name)):
                assert report["id"], step
                model.add(Sending(report["id"], owner, name, rows))
        elif action == "replace" and standing and (old := chance.choice(standing)).rows != rows:
            report = send(api, table(*rows), old.name, tokens[old.owner], replace=old.id)
            model.replace(old, Sending(report["id"], old.owner, old.name, rows))
        elif action == "undo" and model.imports:
            sent = chance.choice(model.imports[-5:])
            undo(api, {"id": sent.id}, tokens[sent.owner])
            sent.undone = True
        elif action == "correct" and model.on_board:
            row = chance.choice(sorted(model.on_board))
            model.corrected[row] = 100 + step
            model.pinned.add(row)
            correct(api, ids[row], tokens[model.owners[row]], values={"Accuracy": 100 + step})
        elif action == "retract" and model.on_board:
            model.retracted.add(row := chance.choice(sorted(model.on_board)))
            ok(api.post(f"/results/{ids[row]}/retract", json={"reason": "Wrong."}))

        found = {(r["method"], r["values"]["Accuracy"], r["submitted_by"]): r["id"] for r in active(api)}
        expected = {(row[0], model.corrected.get(row, row[1]), model.owners[row]): row for row in model.on_board}
        assert (found.keys(), len(active(api))) == (expected.keys(), len(expected)), (step, action)
        ids |= {row: found[key] for key, row in expected.items()}
        if expected:
            assert api.board("quiz")["page"]["total"] == len(expected)
