"""Who passed the information to whom, and how the two are related."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby, permutations

from tippee.kb.reading import Fact, Tip
from tippee.nlp.chooser import load_chooser
from tippee.nlp.names import Name, parse_name
from tippee.nlp.people.cast import Cast, Group
from tippee.nlp.people.insiders import Row, logit
from tippee.nlp.people.ties import Tie, find_ties
from tippee.nlp.people.vocabulary import RELATIONS, TIES

THRESHOLD = 0.4
RELATION_THRESHOLD = 0.4
# The largest real ring has about 35 members. These bound the work on any input.
_MAX_PEOPLE = 60
_GROUPS_AHEAD = 4
_MAX_LINKS = 5_000
_LONGEST_PATH = 60
_JOINTS = frozenset(
    ["to", "from", "by", "who", "with", "that", "and", "was", "whom", "'s", "for", "v."]
)
_PERSON = "P"


@dataclass
class Pair:
    """A possible tip. `units` bound the words that speak most for it."""

    tipper: Name
    tippee: Name
    features: Row = field(default_factory=dict)
    units: tuple[int, int] = (0, 0)
    strength: float = -1

    def note(self, first: int, last: int, strength: float) -> None:
        strength += 1 / (2 + abs(last - first))
        if strength > self.strength:
            self.units, self.strength = (first, last), strength


def find_tips(cast: Cast, insiders: Mapping[Name, float]) -> tuple[Tip, ...]:
    ties = find_ties(cast)
    pairs = candidate_pairs(cast, insiders, ties)
    alone = load_chooser("tip_alone").probabilities([pair.features for pair in pairs])
    scores = load_chooser("tip").probabilities(features_among_others(pairs, alone))
    return tuple(
        Tip(
            pair.tipper.text,
            pair.tippee.text,
            cast.outline.span(*pair.units),
            score,
            _relation(cast, pair, ties),
        )
        for pair, score in choose(pairs, scores)
    )


def choose(pairs: Sequence[Pair], scores: Sequence[float]) -> list[tuple[Pair, float]]:
    return [(pair, score) for pair, score in zip(pairs, scores, strict=True) if score >= THRESHOLD]


def candidate_pairs(cast: Cast, insiders: Mapping[Name, float], ties: Sequence[Tie]) -> list[Pair]:
    """Every ordered pair of insiders whom some sentence or clause connects."""
    people = list(insiders)[:_MAX_PEOPLE]
    if len(people) < 2:
        return []
    pairs = {(a, b): Pair(a, b) for a, b in permutations(people, 2)}
    _add_paths(cast, pairs)
    _add_clauses(cast, pairs, ties)
    for tie in ties:
        for a, b, side in ((tie.owner, tie.other, "tippee"), (tie.other, tie.owner, "tipper")):
            if pair := pairs.get((a, b)):
                pair.features |= {f"{side} is tied": 1, f"{side} is {tie.word_class}": 1}
                pair.note(tie.unit, tie.unit, 0)
    roles = _roles(cast, people)
    found = [pair for pair in pairs.values() if pair.features]
    for pair in found:
        a, b = pair.tipper, pair.tippee
        pair.features |= {f"tipper {key}": value for key, value in roles[a].items()}
        pair.features |= {f"tippee {key}": value for key, value in roles[b].items()}
        pair.features |= {
            "people": len(people),
            "least sure": min(insiders[a], insiders[b]),
            "tipper named first": people.index(a) < people.index(b),
            "same surname": _share_surname(a, b),
        }
    return found


def _add_paths(cast: Cast, pairs: dict[tuple[Name, Name], Pair]) -> None:
    """Features of the words that lie between two people in one sentence."""
    outline, links = cast.outline, 0
    for groups in cast.by_sentence:
        for i, left in enumerate(groups):
            for a, b in permutations(left.names, 2):
                if pair := pairs.get((a, b)):
                    if len(left.names) < 5:
                        pair.features["listed together"] = 1
                        pair.note(left.first, left.last, -1)
            for hops, right in enumerate(groups[i + 1 : i + 1 + _GROUPS_AHEAD]):
                if right.first - left.last > _LONGEST_PATH or links > _MAX_LINKS:
                    break
                keys = _path_keys(cast, left, right, hops)
                cued = any(c in ("TIP", "GET") for c in outline.classes[left.last : right.first])
                for way, tippers, tippees in ((">", left, right), ("<", right, left)):
                    features = dict.fromkeys([way + key for key in keys], 1.0)
                    for pair in _pairs_of(pairs, tippers.names, tippees.names):
                        pair.features |= features
                        pair.note(left.first, right.last, cued)
                        links += 1


def _path_keys(cast: Cast, left: Group, right: Group, hops: int) -> list[str]:
    outline = cast.outline
    words, classes = outline.words, outline.classes
    between = range(left.last + 1, right.first)
    others = {u for g in cast.by_sentence[left.sentence][:40] for u in g.units} if hops else ()
    marks = [
        _PERSON if u in others else "TIE" if classes[u] in TIES else classes[u] or words[u]
        for u in between
        if u in others or classes[u] or words[u] in _JOINTS
    ]
    skeleton = [mark for mark, _ in groupby(marks)]
    verbs = [
        m
        for m, _ in groupby(
            m for m in skeleton if m in ("TIP", "GET", "CALL", "P", "to", "from", "by", "who")
        )
    ]
    is_subject = cast.subject_at(left.last) is left
    keys = [
        f" hops {hops}",
        f"verbs={' '.join(verbs[-5:])}",
        f"verbs of subject={is_subject} {' '.join(verbs[-2:])} {min(hops, 1)}",
        f"ending={' '.join(skeleton[-2:])} {min(hops, 1)}",
        f"ending={' '.join(skeleton[-3:])}",
        f"around={classes[left.first - 1] or words[left.first - 1]} {' '.join(verbs[:2])}",
        f"then={' '.join(verbs[-1:])} {classes[right.last + 1] or words[right.last + 1]}",
    ]
    if not hops:
        keys += [f"skeleton={' '.join(skeleton[:6])}", f"last={words[right.first - 1]}"]
        keys += [f"first={words[left.last + 1]}"]
        keys += [f"word={words[u]}" for u in between[-10:]]
        keys += [f" between {mark}" for mark in skeleton]
    return keys


def _add_clauses(cast: Cast, pairs: dict[tuple[Name, Name], Pair], ties: Sequence[Tie]) -> None:
    """Features of each verb of telling or learning, for its subject and those who follow it."""
    outline = cast.outline
    words, classes = outline.words, outline.classes
    known_as = defaultdict(list)
    for tie in ties:
        known_as[tie.owner, words[tie.unit].rstrip("s")].append(tie.other)
    verbs = [unit for unit, c in outline.classed if c in ("TIP", "GET", "CALL", "TRADE")]
    for verb in verbs[: _MAX_LINKS // 10]:
        stated = cast.stated_subject_at(verb)
        subject = stated or cast.subject_at(verb)
        if not subject:
            continue
        kind = "tipped" if words[verb].startswith("tip") else classes[verb]
        for names, unit, joint in _objects(cast, verb, subject, known_as):
            key = f"{kind} {joint}" if stated else f"{kind} {joint} unstated"
            for way, tippers, tippees in ((">", subject.names, names), ("<", names, subject.names)):
                for pair in _pairs_of(pairs, tippers, tippees):
                    pair.features[way + key] = pair.features.get(way + key, 0) + 1
                    pair.features[f"{way}verb={words[verb]} {joint}"] = 1
                    start = subject.first if subject.sentence == outline.sentence_of(verb) else verb
                    pair.note(start, unit, 1 + (kind in ("tipped", "TIP", "GET")))


def _objects(
    cast: Cast, verb: int, subject: Group, known_as: Mapping[tuple[Name, str], list[Name]]
) -> Iterator[tuple[Sequence[Name], int, str]]:
    """Those who follow a verb, each with the word that joins them to it."""
    outline = cast.outline
    words, classes = outline.words, outline.classes
    _, stop = outline.bounds[outline.sentence_of(verb)]
    group, joint = cast.after(verb), "direct"
    for unit in range(verb + 1, min(stop, verb + 35)):
        if group and unit == group.first:
            owns = words[group.last + 1] == "'s"
            yield group.names, group.last, f"{joint} owner" if owns else joint
            if group.names != subject.names and not owns:
                return
            group = cast.after(group.last)
        elif words[unit] in ("to", "from", "by", "with"):
            joint = words[unit]
        elif classes[unit] in TIES:
            if names := known_as.get((subject.names[0], words[unit].rstrip("s"))):
                yield names, unit, f"{joint} tie"
        elif classes[unit] in ("TIP", "GET") and words[unit] not in ("tip", "tips"):
            return
        elif joint == "direct" and unit - verb > 8:
            joint = "far"


def _roles(cast: Cast, people: Sequence[Name]) -> dict[Name, Row]:
    """What each person does anywhere in the document."""
    outline = cast.outline
    roles: dict[Name, Row] = {name: {"mentions": len(outline.places[name])} for name in people}
    for unit, word_class in outline.classed:
        if word_class in ("TIP", "GET", "TRADE", "GAIN", "PAY"):
            subject, after = cast.stated_subject_at(unit), cast.after(unit)
            kind = "tipped" if outline.words[unit] in ("tipped", "tipping") else word_class
            for group, key in ((subject, f"does {kind}"), (after, f"follows {kind}")):
                if group and (group is subject or group.first - unit < 6):
                    for name in group.names:
                        if name in roles:
                            roles[name][key] = roles[name].get(key, 0) + 1
    return roles


def _pairs_of(
    pairs: dict[tuple[Name, Name], Pair], tippers: Sequence[Name], tippees: Sequence[Name]
) -> list[Pair]:
    return [pairs[a, b] for a in tippers for b in tippees if (a, b) in pairs]


def features_among_others(pairs: Sequence[Pair], alone: Sequence[float]) -> list[Row]:
    """A tippee seldom has two sources, and a tip seldom goes both ways."""
    score = {(pair.tipper, pair.tippee): p for pair, p in zip(pairs, alone, strict=True)}
    into: dict[Name, dict[Name, float]] = defaultdict(dict)
    out_of: dict[Name, dict[Name, float]] = defaultdict(dict)
    for (a, b), p in score.items():
        out_of[a][b] = into[b][a] = p
    rows = []
    for pair, p in zip(pairs, alone, strict=True):
        a, b = pair.tipper, pair.tippee
        rival = max((q for other, q in into[b].items() if other is not a), default=0)
        rows.append(
            {key: value for key, value in pair.features.items() if "=" not in key}
            | {
                "alone": logit(p),
                "reverse": score.get((b, a), 0),
                "over reverse": p - score.get((b, a), 0),
                "rival source": rival,
                "over rival": p - rival,
                "tipper's source": max((q for c, q in into[a].items() if c is not b), default=0),
                "tipper's tippee": max((q for c, q in out_of[a].items() if c is not b), default=0),
                "tippee's tippee": max((q for c, q in out_of[b].items() if c is not a), default=0),
                "through another": max(min(q, into[b].get(c, 0)) for c, q in out_of[a].items()),
                "common source": max(
                    (min(q, into[b].get(c, 0)) for c, q in into[a].items()), default=0
                ),
            }
        )
    return rows


def relation_features(cast: Cast, pair: Pair, ties: Sequence[Tie]) -> dict[str, tuple[Row, int]]:
    """For each relation, the signs of it between the two, and the unit of the best sign."""
    outline, both = cast.outline, {pair.tipper, pair.tippee}
    words, classes = outline.words, outline.classes
    shared: Row = {
        "same surname": _share_surname(pair.tipper, pair.tippee),
        "people": pair.features["people"],
    }
    signs: dict[str, Row] = {word_class: {} for word_class in RELATIONS}
    best: dict[str, int] = {}
    for tie in ties:
        if tie.word_class in signs and (count := len(both & {tie.owner, tie.other})):
            key = (
                "tie"
                if count == 2
                else "tippee's other tie"
                if tie.other is pair.tippee
                else "other tie"
            )
            signs[tie.word_class] |= {key: 1, f"{key}={words[tie.unit]}": 1, f"{key} {tie.form}": 1}
            if count == 2:
                best.setdefault(tie.word_class, tie.unit)
    for side, name in (("tippee", pair.tippee), ("tipper", pair.tipper)):
        for place in outline.places[name][:12]:
            first, stop = outline.bounds[place.mention.sentence]
            together = both <= {
                n for g in cast.by_sentence[place.mention.sentence][:40] for n in g.names
            }
            for unit in range(max(first, place.unit - 25), min(stop, place.unit + 25)):
                if classes[unit] in signs:
                    row = signs[classes[unit]]
                    key = f"{side} {'after' if unit < place.unit else 'before'}"
                    row[key] = max(row.get(key, 0), 1 / abs(unit - place.unit))
                    row[f"word={words[unit]}"] = 1
                    row["in their sentence"] = max(row.get("in their sentence", 0), together)
                    best.setdefault(classes[unit], unit)
    found = {}
    for word_class, row in signs.items():
        others = {
            f"{c} tie": 1.0 for c, other in signs.items() if c != word_class and "tie" in other
        }
        row = row | shared | others | {"in document": min(classes.count(word_class), 5)}
        crossed = {f"{word_class}={key}": value for key, value in row.items() if "=" not in key}
        found[RELATIONS[word_class]] = (row | crossed | {word_class: 1}, best.get(word_class, -1))
    return found


def _relation(cast: Cast, pair: Pair, ties: Sequence[Tie]) -> Fact[str] | None:
    options = relation_features(cast, pair, ties)
    scores = load_chooser("relation").probabilities([row for row, _ in options.values()])
    score, relation = max(zip(scores, options, strict=True))
    unit = options[relation][1]
    if score < RELATION_THRESHOLD:
        return None
    return Fact(relation, cast.outline.span(*(pair.units if unit < 0 else (unit, unit))), score)


def _share_surname(a: Name, b: Name) -> bool:
    return parse_name(a.text).core[-1] == parse_name(b.text).core[-1]
