"""How one benchmark reads a configuration: which keys are one key, and what role each has."""

from collections.abc import Collection, Iterable, Mapping

from app.domain.names import Scalar, fold, fold_value
from app.domain.terms import DecidedBy, Role
from app.domain.vocabulary import canonical_key, known_role

# A configuration in the form in which it is compared: canonical keys, folded values, nothing unrecorded.
Settings = Mapping[str, str]

# Put before the key of a setting that is a note on one result only. No canonical key has capitals.
_NOTE = "NOTE:"


def as_note(key: str) -> str:
    """The key under which a setting is read on a result that marks it as a note."""
    return _NOTE + key


def unmarked(key: str) -> str:
    """The setting's own key, whether or not a result marks it as a note."""
    return key.removeprefix(_NOTE)


class Rules:
    """A benchmark's declarations over the built-in vocabulary. Results have no say in them."""

    def __init__(
        self,
        roles: Mapping[str, Role] | None = None,
        required: Iterable[str] = (),
        key_aliases: Mapping[str, str] | None = None,
        value_aliases: Mapping[str, Mapping[str, str]] | None = None,
    ) -> None:
        self._key_aliases = {canonical_key(alias): name for alias, name in (key_aliases or {}).items()}
        self._curated_names = {canonical_key(name): name for name in sorted(self._key_aliases.values(), reverse=True)}
        self._roles = {self.key(key): role for key, role in (roles or {}).items()}
        self._value_aliases = {
            (self.key(key), fold(alias)): name
            for key, aliases in (value_aliases or {}).items()
            for alias, name in aliases.items()
        }
        self.required = {self.key(key): key for key in required}

    def key(self, spelling: str) -> str:
        key = canonical_key(spelling)
        return canonical_key(self._key_aliases[key]) if key in self._key_aliases else key

    def value(self, key: str, value: Scalar) -> str:
        folded = fold_value(value)
        return fold(self._value_aliases[key, folded]) if (key, folded) in self._value_aliases else folded

    def role(self, key: str) -> tuple[Role, DecidedBy]:
        if key in self._roles:
            return self._roles[key], DecidedBy.CURATOR
        if key.startswith(_NOTE):
            return Role.NOTE, DecidedBy.DEFAULT
        if role := known_role(key):
            return role, DecidedBy.VOCABULARY
        return Role.CONDITION, DecidedBy.DEFAULT

    def read(self, config: Mapping[str, Scalar], note_settings: Collection[str] = ()) -> Settings:
        """`note_settings` are the keys that this result marks as notes."""
        keys = self.keys_of(config, note_settings)
        return {key: self.value(unmarked(key), config[spelling]) for key, spelling in keys.items()}

    def keys_of(self, config: Mapping[str, Scalar], note_settings: Collection[str] = ()) -> dict[str, str]:
        """The canonical key of each setting that a configuration records, with its spelling there."""
        keys: dict[str, str] = {}
        for spelling, value in config.items():
            if fold_value(value):
                key = self.key(spelling)
                keys.setdefault(as_note(key) if spelling in note_settings and self._may_be_note(key) else key, spelling)
        return keys

    def _may_be_note(self, key: str) -> bool:
        """What the benchmark declares prevails over a result's mark, and so does a role that splits nothing."""
        return key not in self._roles and key not in self.required and self.role(key)[0].splits

    def clash(self, config: Mapping[str, Scalar]) -> tuple[str, str] | None:
        """Two keys of a configuration that are one setting and give it different values."""
        if len({*map(self.key, config)}) == len(config):
            return None
        seen: dict[str, tuple[str, str]] = {}
        for spelling, value in config.items():
            key = self.key(spelling)
            if folded := self.value(key, value):
                first, held = seen.setdefault(key, (spelling, folded))
                if held != folded:
                    return first, spelling
        return None

    def label(self, key: str, spelling: str) -> str:
        """What to call a setting: the name that a curator's alias gives it, or else this spelling."""
        return self._curated_names.get(unmarked(key), spelling)

    def shown(self, key: str, config: Mapping[str, Scalar]) -> Scalar:
        """A setting's value as reported, or the name that a curator gave it; None when it is not recorded."""
        return self.all_shown(config).get(unmarked(key))

    def all_shown(self, config: Mapping[str, Scalar]) -> dict[str, Scalar]:
        """The same for every setting that a configuration records, by canonical key."""
        values = ((key, config[spelling]) for key, spelling in self.keys_of(config).items())
        return {key: self._value_aliases.get((key, fold_value(value)), value) for key, value in values}
