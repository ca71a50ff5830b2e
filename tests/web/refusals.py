"""Every refusal that the server's source can raise, read from its syntax."""

import ast
from importlib.resources import files
from pathlib import Path

PACKAGE = Path(str(files("matchme")))
# Surveys have a catalogue of their own, and the rest speak only to the operator or a programmer.
ELSEWHERE = ("surveys", "cli")
FOR_THE_OPERATOR = {
    "bad_database",
    "bad_settings",
    "bad_sheet",
    "cannot_export",
    "invalid_deck",
    "would_lose_data",
}


def _name(node):
    return getattr(node, "attr", None) or getattr(node, "id", None)


def _texts(node):
    """The strings that an expression such as `"a" if x else "b"` can give."""
    if isinstance(node, ast.IfExp):
        return _texts(node.body) + _texts(node.orelse)
    return [node.value] if isinstance(node, ast.Constant) else []


def raised_refusals():
    """For each catalogue key, `code` or `code.reason`, the parameters that always come with it."""
    paths = [p for p in PACKAGE.rglob("*.py") if p.relative_to(PACKAGE).parts[0] not in ELSEWHERE]
    nodes = [node for path in paths for node in ast.walk(ast.parse(path.read_text("utf-8")))]
    classes = {node.name: node for node in nodes if isinstance(node, ast.ClassDef)}

    def code_of(name):
        if name not in classes:
            return None
        for line in classes[name].body:
            if isinstance(line, ast.Assign) and _name(line.targets[0]) == "code":
                return line.value.value
        return next(filter(None, (code_of(_name(base)) for base in classes[name].bases)), None)

    def keywords(name, call):
        """Those of the call, and those that the class's own constructor passes on."""
        calls = [call, *(node for node in ast.walk(classes[name]) if isinstance(node, ast.Call))]
        return {keyword.arg: keyword.value for each in calls for keyword in each.keywords}

    codes = set(filter(None, map(code_of, classes)))
    raised = {}
    for node in nodes:
        if isinstance(node, ast.Raise) and _name(node.exc):
            node = ast.Call(node.exc, [], [])
        if not isinstance(node, ast.Call) or not (code := code_of(name := _name(node.func))):
            continue
        params = keywords(name, node)
        # With `**params`, it passes on another refusal's reason, which is found where that is made.
        if code in FOR_THE_OPERATOR or None in params:
            continue
        for key in [f"{code}.{reason}" for reason in _texts(params.get("reason"))] or [code]:
            raised[key] = raised.get(key, set(params)) & set(params)
    # A class may be raised through a variable, or only with reasons.
    with_reasons = {key.partition(".")[0] for key in raised}
    return {code: set() for code in codes - with_reasons - FOR_THE_OPERATOR} | raised
