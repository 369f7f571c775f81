import pytest

ANN, CARL = "Ann Example", "Carl Sample"
DOCKET = ("05 Civ. 400", "S.D.N.Y.")


@pytest.mark.parametrize(
    ("later", "status", "release", "accused"),
    [
        ([{"status": "settled"}, {"status": "alleged"}], "settled", "LR-2", 1),
        ([{"status": "judgment"}, {"status": "cleared"}, {}], "cleared", "LR-3", 0),
        ([{"status": "dismissed"}], "dismissed", "LR-2", 0),
        ([{"status": "convicted"}, {"status": "dismissed"}], "dismissed", "LR-3", 1),
        ([{"status": "convicted"}, {"status": "settled"}], "convicted", "LR-2", 1),
        ([{"capacity": "named"}], "alleged", "LR-1", 1),
        ([{"capacity": "relief_defendant"}, {}], "alleged", "LR-3", 0),
    ],
)
def test_the_innocent_are_never_shown_as_traders(book, later, status, release, accused):
    trader = {"name": CARL, "trader": True, "gain_usd": 900.0, "instrument": "stock"}
    book.tell(1, ANN, trader, docket=DOCKET, tips=[(ANN, CARL, "friend")])
    for number, told in enumerate(later, 2):
        book.tell(number, {"name": CARL, **told}, docket=DOCKET)
    found = book.rows(
        "SELECT status, status_release, insider, trader, gain_usd IS NOT NULL,"
        " (SELECT count(*) FROM tips),"
        " (SELECT count(*) FROM evidence WHERE field = 'trader')"
        " FROM parties WHERE id = 'LR-1-carl-sample'"
    )
    assert found == [(status, release, *[accused] * 5)]


@pytest.mark.parametrize(("confidence", "accused"), [(0.7, 0), (0.95, 1)])
def test_someone_uncharged_is_accused_only_on_a_sure_reading(book, confidence, accused):
    source = {"name": ANN, "capacity": "named", "insider": (True, confidence)}
    book.tell(1, source, CARL, tips=[(ANN, CARL, "friend")])
    found = book.rows(
        "SELECT insider, (SELECT count(*) FROM tips) FROM parties WHERE status = 'named'"
    )
    assert found == [(accused, accused)]


def test_a_sanction_falls_when_its_party_is_cleared(book):
    penalties = [("penalty", [ANN], 100), ("penalty", [CARL], 30)]
    book.tell(1, ANN, CARL, docket=DOCKET, sanctions=penalties)
    book.tell(2, {"name": ANN, "status": "cleared"}, docket=DOCKET)
    assert book.rows("SELECT amount_usd FROM sanctions") == [(30,)]


def test_a_misread_date_does_not_outrank_a_higher_number(book):
    book.tell(1, {"name": ANN, "status": "judgment"}, docket=DOCKET, date="2015-01-01")
    book.tell(2, {"name": ANN, "status": "cleared"}, docket=DOCKET, date="2012-01-01")
    assert book.rows("SELECT status FROM parties") == [("cleared",)]


@pytest.mark.parametrize(
    ("first", "second", "total", "rows"),
    [
        ([([ANN], 100)], [([ANN], 80)], 80, 1),
        ([([ANN], 100)], [([CARL], 100)], 200, 2),
        ([([ANN, CARL], 100)], [([CARL, ANN], 100)], 100, 1),
        ([([ANN, CARL], 100)], [([CARL], 100.25)], 100.25, 1),
        ([([ANN], 100), ([CARL], 100)], [([ANN, CARL], 100)], 100, 1),
        ([([ANN, CARL], 100)], [([ANN], 100), ([CARL], 100)], 100, 1),
        ([([ANN, CARL], 100), ([ANN], 30)], [], 130, 2),
        ([([ANN, CARL], 40), ([ANN], 100)], [], 100, 2),
        ([([ANN], 60), ([CARL], 40)], [([], 100)], 100, 2),
        ([([], 100)], [([], 120)], 120, 1),
    ],
)
def test_no_amount_is_counted_twice(book, first, second, total, rows):
    for number, owed in ((9999, first), (10000, second)):
        sanctions = [("disgorgement", *sanction) for sanction in owed]
        book.tell(number, ANN, CARL, docket=DOCKET, sanctions=sanctions)
    assert book.rows("SELECT sum(amount_usd), count(stated_usd) FROM sanctions") == [(total, rows)]


def test_a_fine_adds_to_a_penalty_and_prison_is_never_joint(book):
    book.tell(1, ANN, CARL, sanctions=[("penalty", [ANN], 100)])
    sentence = [("penalty", [ANN], 50), ("prison", [ANN, CARL], 6)]
    book.tell("DOJ-a", ANN, CARL, source="doj", sanctions=sentence)
    found = book.rows("SELECT kind, count(*), sum(joint) FROM sanctions GROUP BY 1")
    assert found == [("penalty", 2, 0), ("prison", 2, 0)]


def test_evidence_quotes_each_fact_in_its_sentence(book):
    event = {"company": "Acme Corp", "kind": "merger", "announced": "2011-03-07"}
    book.tell(1, {"name": ANN, "job": "analyst"}, events=[event], gain=1300, docket=DOCKET)
    found = book.rows(
        "SELECT field, value, substr(text, start + 1, end - start), sentence, confidence"
        " FROM evidence JOIN releases ON number = release"
        " WHERE field NOT IN ('capacity', 'insider')"
    )
    expected = {"docket", "court", "name", "job", "company_id", "kind", "announced", "gain_usd"}
    assert {row[0] for row in found} == expected
    for _, value, quoted, sentence, confidence in found:
        assert (quoted, sentence, confidence) == (value, f"It says {value} here.", 0.8)
