import pytest

from matchme.teammates.chance import RandomTeammate
from matchme.teammates.errors import UnknownTeammate
from matchme.teammates.spec import named_specs, parse_spec


@pytest.mark.parametrize(
    ("entry", "name", "kind", "target", "options"),
    [
        ("default", None, "default", "", {}),
        ("easy = random", "easy", "random", "", {}),
        ("llm:qwen3:8b", None, "llm", "qwen3:8b", {}),
        ("fitted:a=b.json", None, "fitted", "a=b.json", {}),
        (r"ours=fitted:C:\fits\a.json", "ours", "fitted", r"C:\fits\a.json", {}),
        ("s=llm:m?prompts=p&method=card", "s", "llm", "m", {"prompts": "p", "method": "card"}),
        ("llm:m?url=http://h/v1?a=b", None, "llm", "m", {"url": "http://h/v1?a=b"}),
        ("llm:m?max_tokens=9&key_env=K", None, "llm", "m", {"max_tokens": "9", "key_env": "K"}),
        ("similarity:m?template=1+{} %26 so?", None, "similarity", "m", {"template": "1+{} & so?"}),
    ],
)
def test_a_spec_is_taken_apart(entry, name, kind, target, options):
    spec = parse_spec(entry)
    assert (spec.name, spec.kind, spec.target, spec.options) == (name, kind, target, options)


@pytest.mark.parametrize(
    "entry",
    [
        "llm:m?api_key=hunter2",
        "llm:m?method=card&KEY=hunter2",
        "x=hybrid:m?token=hunter2",
        "llm:m?base_url=https://me:hunter2@example.com/v1",
        "llm:m?base_url=https://example.com/v1%3Fapi-key=hunter2",
        "llm:sk-hunter2hunter2hunter2",
    ],
)
def test_a_key_is_refused_and_not_repeated(roster, entry):
    with pytest.raises(UnknownTeammate, match="environment variable") as refusal:
        roster.teammate(entry)
    assert "hunter2" not in str(refusal.value)


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("default?blend=1", "no option 'blend'"),
        ("similarity:m?templat=x", "It takes template"),
        ("fitted:f.json?x=1", "no option 'x'"),
        ("llm:m?method", "key=value"),
        ("llm:m?method=a&method=b", "twice"),
        ("name=", "no teammate"),
        ("default:x", "no teammate"),
    ],
)
def test_a_wrong_option_is_refused(roster, entry, message):
    with pytest.raises(UnknownTeammate, match=message):
        roster.teammate(entry)


def test_a_name_belongs_to_one_teammate():
    assert named_specs(["a=random", "default", "a=random"]) == {"a": "random", "default": "default"}
    with pytest.raises(UnknownTeammate, match="named 'a'"):
        named_specs(["a=random", "a=default"])


def test_a_label_says_what_helped(roster):
    class Helped(RandomTeammate):
        helped_by = ("lexicon",)

    roster.add("mine", Helped)
    assert roster.teammate("usual=default") is roster.default
    assert roster.label("usual=default") == "usual"
    assert (roster.label("mine"), roster.label("b=mine")) == ("mine + lexicon", "b + lexicon")
