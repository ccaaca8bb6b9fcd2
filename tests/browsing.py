"""What a browser would send for a form as the server drew it."""

from html.parser import HTMLParser

_TICKED = ("checkbox", "radio")


class _Inputs(HTMLParser):
    def __init__(self):
        super().__init__()
        self.sent, self.templates, self.select, self.area = {}, 0, None, None

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        self.templates += tag == "template"
        if self.templates:
            return
        if tag == "select":
            self.select = attrs["name"]
        elif tag == "option" and ("selected" in attrs or self.select not in self.sent):
            self.sent[self.select] = [attrs["value"]]
        elif tag == "input" and "name" in attrs and (attrs.get("type") not in _TICKED or "checked" in attrs):
            self.sent.setdefault(attrs["name"], []).append(attrs.get("value") or "")
        elif tag == "textarea":
            self.area = attrs.get("name")

    def handle_data(self, data):
        if self.area:
            self.sent[self.area] = [data.removeprefix("\n")]

    def handle_endtag(self, tag):
        self.templates -= tag == "template"
        self.area = None


def inputs_of(html):
    parser = _Inputs()
    parser.feed(html)
    return parser.sent
