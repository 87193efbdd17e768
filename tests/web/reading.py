"""Pages through the in-process client, read and used as a person would."""

from html.parser import HTMLParser

from tests.client import new_token

BROWSER = {"Accept": "text/html,application/xhtml+xml,*/*;q=0.8", "Authorization": ""}
_VOID = {"meta", "link", "input", "img", "br"}


class Element:
    def __init__(self, tag, attributes=()):
        self.tag, self.attributes, self.children = tag, dict(attributes), []

    def __getitem__(self, name):
        return self.attributes[name]

    def walk(self):
        for child in self.children:
            if isinstance(child, Element):
                yield child
                yield from child.walk()

    def all(self, selector):
        """By `tag`, `.class` or `tag.class`."""
        tag, _, name = selector.partition(".")
        return [
            found
            for found in self.walk()
            if tag in ("", found.tag) and (not name or name in found.attributes.get("class", "").split())
        ]

    def texts(self, selector):
        return [found.text for found in self.all(selector)]

    def _raw(self):
        return "".join(child if isinstance(child, str) else child._raw() for child in self.children)

    @property
    def text(self):
        return " ".join(self._raw().split())


class _Parser(HTMLParser):
    def __init__(self, root):
        super().__init__()
        self.open = [root]

    def handle_starttag(self, tag, attributes):
        self.open[-1].children.append(element := Element(tag, attributes))
        if tag not in _VOID:
            self.open.append(element)

    def handle_endtag(self, tag):
        assert self.open.pop().tag == tag, f"</{tag}> closes something else"

    def handle_data(self, data):
        self.open[-1].children.append(data)


class Page(Element):
    def __init__(self, api, response, status):
        super().__init__("document")
        assert response.status_code == status, response.text
        assert response.headers["content-type"].startswith("text/html")
        self.api, self.response = api, response
        _Parser(self).feed(response.text)

    @property
    def address(self):
        return self.response.url.raw_path.decode()

    def href(self, text):
        """The address of the link with this very text, or else of the first that holds it."""
        return min((link for link in self.all("a") if text in link.text), key=lambda link: link.text != text)["href"]

    def follow(self, text, status=200):
        return visit(self.api, self.href(text), status)

    def submit(self, button, changes=None, *, status=200, files=None, headers=None):
        """Presses a button. The form sends what a browser would, empty fields too."""
        form, pressed = next((f, b) for f in self.all("form") for b in f.all("button") if b.text.startswith(button))
        fields = {}
        for field in (*form.all("input"), *form.all("select"), *form.all("textarea"), pressed):
            if "name" in field.attributes:
                fields.setdefault(field["name"], []).extend(_values(field))
        assert set(changes or ()) <= set(fields), f"the form has only {list(fields)}"
        fields |= changes or {}
        action, headers = pressed.attributes.get("formaction", form["action"]), BROWSER | (headers or {})
        if form.attributes.get("method") == "post":
            return Page(self.api, self.api.post(action, data=fields, files=files, headers=headers), status)
        return Page(self.api, self.api.get(action, params=fields, headers=headers), status)

    def field(self, name):
        """What the first field of that name holds."""
        return next(_values(field)[0] for field in self.walk() if field.attributes.get("name") == name)

    def standings(self):
        """Each card of a board as a list of (rank, method, figure)."""
        return [
            [(row.texts(".rank")[0], row.texts("a")[0], row.texts(".value")[0]) for row in body.all("tr")]
            for table in self.all(".ranking")
            for body in table.all("tbody")
        ]


def _values(field):
    if field.tag == "select":
        options = field.all("option")
        return [next((option for option in options if "selected" in option.attributes), options[0])["value"]]
    kind = field.attributes.get("type")
    if kind == "file" or (kind == "checkbox" and "checked" not in field.attributes):
        return []
    return [field.attributes.get("value", field._raw())]


def visit(api, address, status=200, **query):
    return Page(api, api.get(address, params=query or None, headers=BROWSER), status)


def sign_in(api, role="curator"):
    token = new_token(api.registry, role)
    return visit(api, f"{api.registry.config.root_path}/sign-in").submit("Sign in", {"token": token})


def crawl(api, *starts):
    """Every page and chart that links lead to, with one address for each path and set of parameter names."""
    waiting, seen = list(starts), {}
    while waiting:
        address = waiting.pop().partition("#")[0]
        path, _, query = address.partition("?")
        kind = path, frozenset(pair.partition("=")[0] for pair in query.split("&")) - {"", "metric"}
        if kind in seen or len(kind[1]) > 2 or path.endswith("/docs"):
            continue
        response = seen[kind] = api.get(address, headers=BROWSER)
        assert response.status_code == 200, (address, Page(api, response, response.status_code).texts("main"))
        if response.headers["content-type"].startswith("text/html"):
            found = (*(page := Page(api, response, 200)).all("a"), *page.all("link"))
            waiting += [link["href"] for link in found if link["href"].startswith("/")]
    return list(seen.values())
