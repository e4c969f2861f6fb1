import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot.store.terms import INFLECTED, PART, WHOLE, fold, keywords, terms, ungrouped


@pytest.mark.parametrize(
    ("query", "text", "closeness"),
    [
        ("Vertrag", "Der Wartungsvertrag endet", PART),
        ("Verträge", "Die Wartungsverträge", PART),
        ("Miete", "Büromiete", PART),
        ("Wartungsvertrag", "Der Vertrag", PART),
        ("flow", "cashflow", PART),
        ("cash", "cashflow", PART),
        ("marketplace", "Market size", PART),
        ("contract", "contracts", INFLECTED),
        ("Preise", "Preis für Neukunden", INFLECTED),
        ("planning", "plans", INFLECTED),
        ("companies", "company", INFLECTED),
        ("contract", "contractors", PART),
        ("investor", "investments", PART),
        ("inversores", "el inversor", INFLECTED),
        ("contrato", "contratos", INFLECTED),
        ("договір", "за договором", INFLECTED),
        ("ціна", "з цією ціною", INFLECTED),
        ("90000", "lent us $90,000, at 5%", WHOLE),
        ("1.200.000", "1 200 000 €", WHOLE),
        ("contract", "Contradictions, in contrast, under control", 0),
        ("competitor", "company", 0),
        ("price", "private", 0),
        ("revenue", "reverse the revision", 0),
        ("контракт", "контроль", 0),
        ("rate", "corporate", 0),
        ("900", "90,000", 0),
    ],
)
def test_how_closely_a_word_matches(query, text, closeness):
    (keyword,) = keywords(query)
    assert keyword.among(terms(text)) == closeness


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.text("abeirs ,.01цін税", max_size=30))
def test_a_text_has_each_of_its_own_keywords_whole(text):
    for keyword in keywords(text):
        assert keyword.among(terms(text)) == keyword.in_text(ungrouped(fold(text))) == WHOLE
