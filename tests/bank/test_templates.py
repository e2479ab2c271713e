"""Bank text means what it means to Jinja itself."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jinja2 import Environment, StrictUndefined

from srmdrill.base.errors import FormulaError
from srmdrill.prose.sandbox import Template

JINJA = Environment(undefined=StrictUndefined)
VALUES = {"a": 3, "b": 0, "word": "oak", "xs": (4, 0, 7), "rows": ((1, "p"), (2, "q")), "no": ()}


def ours(source):
    return "".join(map(str, Template(source).generate(VALUES)))


def filled(forms, *parts):
    return st.builds(str.format, st.sampled_from(forms), *parts)


NUMBERS = st.recursive(
    st.sampled_from(["a", "b", "2", "xs[0]", "xs[-1]", "(xs|length)", "rows[1][0]"]),
    lambda inner: filled(
        [
            *(f"({{}} {sign} {{}})" for sign in ("+", "-", "*", "and", "or")),
            *(f"(1 if {{}} {sign} {{}} else 0)" for sign in ("==", "!=", "<", "<=", ">", ">=")),
            *("({} if {} else {})", "(-{})", "({} // 2)", "({} % 3)", "({} ** 2)"),
            *("(1 if {} < {} <= {} else 0)", "(1 if not {} else 0)", "[{}, {}][1]"),
            *("(1 if {} in [{}, {}] else 0)", "(1 if {} not in xs else 0)"),
        ],
        *[inner] * 3,
    ),
    max_leaves=5,
)


@settings(max_examples=200)
@given(
    filled(
        [
            "x {{{{ {} }}}} y {{{{ {} if {} }}}}",
            "{{% if {} %}}p{{% elif {} %}}q{{% elif {} %}}r{{% else %}}s{{% endif %}}",
            "{{% for x in xs if x > {} %}}{{{{ x + {} }}}}{{{{ loop.index }}}}"
            "{{{{ ',' if not loop.last }}}}{{% else %}}{{{{ {} }}}}{{% endfor %}}",
        ],
        *[NUMBERS] * 3,
    )
)
def test_expressions_in_each_kind_of_statement(source):
    assert ours(source) == JINJA.from_string(source).render(VALUES)


@pytest.mark.parametrize(
    "source",
    [
        "{% for n, name in rows %}{{ name|upper }}{{ n }}{{ '!' if loop.first }} {% endfor %}",
        "{% for x in no %}{{ x }}{% else %}none{% endfor %}",
        "{{ word|capitalize }} {{ word|upper|lower }} {{ 'o' in word }} {{ (1, a) }}",
        "{{ a is defined }} {{ z is defined }} {{ z is not defined }} {{ b and z }}",
        "one\n {%- if a -%}\n two {# unseen #}{% endif %}{% raw %}{{ a }}{% endraw %}\n",
        "{{ 12345 }} {{ 0.123456789 }} {{ '{' }}",
    ],
)
def test_the_rest_of_the_syntax(source):
    assert ours(source) == JINJA.from_string(source).render(VALUES)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("{% for x in xs %}{% endfor %}{{ x }}", "'x' has no value"),
        ("{% for x, y, z in rows %}{% endfor %}", "3 names for 2 values"),
        ("{% for x in xs %}{% for y in xs %}{% endfor %}{% endfor %}", "nested"),
        ("{% for x in word %}{% endfor %}", "needs a list"),
        ("{% for x in xs %}{{ loop.cycle }}{% endfor %}", "a dot can follow only"),
        ("{% if b %}{% set c = 1 %}{% endif %}", "Assign is not available"),
        ("{{ xs[1:] }}", "Slice is not available"),
        ("{{ word ~ word }}", "Concat is not available"),
        ("{{ a is odd }}", "no test 'odd'"),
        ("{{ word|title }}", "no filter 'title'"),
        ("{{ f(*xs) }}", "cannot unpack"),
        ("{{ f(x=1, x=2) }}", "twice"),
        ("{{ " + "a + " * 2000 + "a }}", "too deeply nested"),
    ],
    ids=lambda each: each[:30],
)
def test_what_is_refused(source, message):
    with pytest.raises(FormulaError, match=message):
        ours(source)
