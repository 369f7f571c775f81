"""What kind of news about a company was traded on."""

from bisect import bisect_left
from collections import Counter

from tippee.nlp.events.candidates import Candidate
from tippee.nlp.events.option import Option
from tippee.nlp.wording import Row, Wording

KINDS = ("merger", "earnings", "regulatory", "financing", "other")
_FAR = 200


def describe_kinds(
    wording: Wording, company: Candidate, companies: list[Candidate]
) -> list[Option]:
    """An option for each of `KINDS`."""
    cues, terms, sentences = wording.cues, wording.terms, wording.sentences
    own = {sentences[place] for place in company.places}
    rivals = {sentences[p] for other in companies if other is not company for p in other.places}
    counts: Counter[tuple[str, str]] = Counter()
    nearest = dict.fromkeys(KINDS, _FAR)
    shown: dict[str, int] = {}
    words = set()
    for i in wording.cued(0, len(terms)):
        cue = cues[i]
        if cue in nearest:
            sentence = sentences[i]
            counts[cue, "anywhere"] += 1
            if sentence in own:
                counts[cue, "beside"] += 1
                counts[cue, "beside alone"] += sentence not in rivals
            if sentence in own or sentence not in rivals:
                words.add(terms[i])
                counts[cue, "as news"] += not {"announce", "news", "secret", "learn"}.isdisjoint(
                    cues[max(i - 8, 0) : i + 5]
                )
            j = bisect_left(company.places, i)
            distance = min(abs(p - i) for p in company.places[max(j - 1, 0) : j + 1])
            if distance < nearest[cue] or cue not in shown:
                nearest[cue], shown[cue] = min(distance, _FAR), wording.starts[i]
        elif (
            cue in ("secret", "announce", "news", "future", "price", "trade", "avoid")
            and sentences[i] in own
        ):
            words.update(
                terms[i : i + (9 if cue in ("secret", "announce", "news", "future") else 1)]
            )
    rows = []
    for kind in KINDS:
        row: Row = {f"{kind}={word}": 0.5 for word in sorted(words)}
        row[kind] = 1
        row["tender rule"] = kind == "merger" and "14e-3" in wording.document.text
        row["company"] = company.confidence
        row["companies"] = len(companies)
        for where in ("anywhere", "beside", "beside alone", "as news"):
            rival = max(counts[other, where] for other in KINDS if other != kind)
            row[where] = row[f"{kind}={where}!"] = counts[kind, where]
            row[f"rival {where}"] = rival
            row[f"share {where}"] = counts[kind, where] / (counts[kind, where] + rival + 0.5)
        row["nearest"] = nearest[kind]
        row["rival nearest"] = min(nearest[other] for other in KINDS if other != kind)
        # With no telling word, the sentence that names the company is all there is to show.
        if kind in shown:
            token = wording.document.token_at(shown[kind])
            start, end = shown[kind], wording.document.ends[token]
        else:
            sentence = wording.document.sentences[company.name.fullest.sentence]
            start, end = sentence.start, sentence.end
        rows.append(Option(kind, start, end, row))
    return rows
