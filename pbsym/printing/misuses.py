"""The words for a formula that has no meaning, and for a step that is given the wrong thing."""

from ..core.terms import Measure, Symbol, Term
from ..core.terms.nodes import Domain, Node
from ..core.terms.ranges import domain_of
from ..language.late_parts import hindsight_leaf, latest_leaf
from ..language.refusal import WORDING, Words
from .formulas.text import TextPrinter

SORTS = {
    "real": "a number", "integer": "an integer", "step": "a step 1, 2, …", "point": "a predictor",
    "pair": "a pair", "vector": "a vector", "draw": "a data point", "sample": "a sample",
    "measure": "a measure on the same space",
}  # fmt: skip
_MEANS = {
    "average": "an average Q(f)",
    "expect": "an expectation E(j, f)",
    "sum": "a sum Sum(i, m, f)",
}
_RENAME = "Declare another variable, and use it for one of them."


def _number(term: Term) -> Words:
    kind = domain_of(term).kind
    repair = "Take a coordinate, as in [1]." if kind in ("pair", "vector") else ""
    return f"{{}} is {SORTS[kind]}, not a number.", repair or "Apply a process to it.", term


def _index(node: Node, index: Term, domain: Domain) -> Words:
    if not domain.integral and domain.kind != "real":
        wanted = SORTS[domain.kind] + (f" in {TextPrinter().space(domain)}" if domain.parts else "")
        repair = "Check the order and the kinds of its arguments."
        return "In {}, {} is not {}.", repair, node, index, wanted
    return (
        "In {}, the declarations do not show that {} is a valid index, which lies in {}.",
        "Use a variable declared with that range, or shift the index.",
        *(node, index, TextPrinter().space(domain)),
    )


def _space(variable: Term, over: Symbol, measure: Measure) -> Words:
    if domain_of(variable).kind == over.domain.kind:
        return (
            "{} does not have the range of {}, over which {} is spread.",
            "Prove the claim on the whole of that range, or use a measure on the smaller one.",
            *(variable, over, measure),
        )
    spaces = [TextPrinter().space(domain) for domain in (domain_of(variable), over.domain)]
    return (
        "{} ranges over {}, but {} is a measure on {}.",
        "Put both on one space: a measure takes its variable as over=.",
        *(variable, spaces[0], measure, spaces[1]),
    )


def _coordinates(joint: Measure) -> Words:
    if joint.over.domain.kind != "vector":
        return "{} is not a vector.", "Declare it with vector().", joint.over
    return (
        "The law {} of a coordinate is not on the whole line.",
        'Take it over a real variable with no limits, such as real("x").',
        joint.args[2],
    )


WORDING |= {
    # Formulas
    "a number": _number,
    "a valid index": _index,
    "an adapted process": (
        "{} is not known at time {}, so {} is not adapted.",
        "A supermartingale can use only the past.",
        lambda body, m: (latest_leaf(body, m), m, body),
    ),
    "nothing chosen in hindsight": (
        "{} is known only in hindsight, so it cannot stand under an expectation.",
        "Use a prior that is fixed before the data, and change measure afterwards.",
        lambda body: (hindsight_leaf(body),),
    ),
    "an event inside a claim": ("{} is a judgement, not an event.", "State it on its own."),
    "a variable to bind": ("{} is not a variable, so it cannot be bound.", "Declare a variable."),
    "a step to bind": ("{} is not a step.", "Declare it with step()."),
    "a step": ("{} is not a step.", "Declare it with step()."),
    "a relation in an indicator": (
        "{} is not a relation.", "Multiply indicators for a conjunction."
    ),
    "a sum or a product": (
        "This step needs a sum Sum(i, m, f) or a product, but it finds {}.",
        "Give it that term alone, with no factor.",
    ),
    "a product": ("{} is not a product over steps.", "Write it as Product(i, m, f)."),
    "a symbol as declarations make it": (
        "{} has no valid declaration: a part of a pair cannot be an integer or a step.",
        "Declare each part with point(), real() or vector().",
    ),
    "the part 1 or 2 of a pair": (
        "{} is not a part of a pair.", "Its parts are [1] and [2]: the count starts at 1."
    ),
    "a pair or a vector": (
        "{} has no coordinates.",
        "Square brackets go after a pair() or a vector(). A process takes round ones.",
    ),
    "a real variable": (
        "{} is not a real variable, so nothing is convex in it.", "Declare it with real()."
    ),
    # Samples
    "a sample of known size": ("{} is not a sample of known size.", "Take n points, as in s[:n]."),
    "samples of one size": ("{} and {} are not of one size.", "Take n points of each."),
    "a variable for the sample": ("{} cannot stand for the sample.", "Declare it with sample()."),
    "a relation that is always defined": (
        "{} is not one relation whose sides are always defined.",
        "Compare steps, or processes with a declared range.",
    ),
    "a mean over fresh data": (
        "{} is not a mean over the kind of data that is exchanged.",
        "Use E(j, …) or data_law(s) for the sample, and data_law for what takes its place.",
    ),
    "a time that is free of the sample": ("The time {} depends on {}.", _RENAME),
    # Measures
    "a variable of the measure's space": _space,
    "a vector, and a law on the whole line for each coordinate": _coordinates,
    "a variable over the whole line": (
        "A Gaussian is spread over the whole line, but {} is not declared so.",
        'Give over= a real variable with no limits, such as real("w").',
    ),
    "a variable over the predictors": (
        "The uniform measure is on finitely many predictors, and {} is not a predictor.",
        "Leave out over=, or give it a variable made by point().",
    ),
    "a data point": (
        "The law of the data is over data points, and {} is not one.",
        "Declare it with data_point().",
    ),
    "the law of the data": (
        "{} is not the law of a fresh data point.", "Average under data_law(z), for a data_point z."
    ),
    "a variable over the pairs of the two spaces": (
        "{} does not range over the pairs of the two measures' spaces, in their order.",
        "Declare it as pair(name, a, b), where the first measure is over a and the second over b.",
    ),
    "a space that a measure can be over": (
        "{} is an integer or a step, and no measure is over those.",
        "Use a variable made by point() or real().",
    ),
    "no count of predictors": (
        "This result counts its predictors, in {}, so it cannot be taken on another space.",
        "Use a result that holds for any prior.",
    ),
    "symbols that stay distinct": (
        "On the new space, two symbols of {} would become one.",
        "Give them different names in that result.",
    ),
    "an index that is free of the measure": ("The measure depends on the index {}.", _RENAME),
    "a Gaussian": (
        "{} is not a Gaussian.", "by_definition() finds the law for each kind of measure."
    ),
    "independent coordinates in one dimension": (
        "The two measures in {} are not of one dimension.", "Give both the same d."
    ),
    "two averages that are free of each other": (
        "In {}, one measure depends on the other's variable, so they form no product.", _RENAME
    ),
    "a variable that is not free in it": (
        "The tilt's density is taken at {}, which the tilt itself depends on.", _RENAME
    ),
    "a point other than the variable averaged over": (
        "{} is both the variable averaged over and the point whose mass is wanted.", _RENAME
    ),
    "a measure that is free of the variable": (
        "The measure {} depends on the variable that it averages over.", _RENAME
    ),
    "Drawn(time, point, law)": (
        "{} does not say that a predictor is drawn.",
        "Give draw() the claim Drawn(time, point, law), and then the average.",
    ),
    "an average under the law of the draw": (
        "{} is not an average under the law from which the predictor is drawn.",
        "Use the measure that stands in Drawn(…).",
    ),
    # Logic
    "a relation": (
        "{} is not a relation, so algebra cannot prove it.",
        "Make it a hypothesis, or prove it with the step for that kind of claim.",
    ),
    "an event": (
        "A restart takes a claim about events, and {} is not one.",
        "Apply Ville's inequality first, and restart its result.",
    ),
    "no fresh data point": (
        "This result reads {} at a fresh data point, so it cannot be restarted.",
        "Restart the result that it comes from, and bring in the fresh point afterwards.",
    ),
    "a relation to split on": (
        "{} is not one relation, so it does not split into two cases.",
        "List each inequality on its own, as cases=[a, b].",
    ),
    "two variables of the same range": (
        "{} does not have the range of the variable that it would replace.",
        "Declare both with one range, or put one for the other with use().",
    ),
    "the claim at 1, and at the next step": (
        "{} is not the claim at 1, or at m + 1, as induction needs.",
        "Give the claim at m, then m, then a step at 1, and then one at m + 1, all written alike.",
    ),
    "guards free of the step": (
        "The induction holds only where {}, and that varies with the step.",
        "Suppose only the claim itself with where=, or put this guard into the claim.",
    ),
    "the stated claim": (
        "The steps prove {}, which is not the claim of the goal.",
        "End on the claim as the goal states it.",
    ),
    # Sums, averages and expectations
    "a combination that equals the body": (
        "A mean in this step, or in one that it rests on, could not be split into simpler ones.",
        "Write its integrand as a sum of constant multiples, with no division by a fraction.",
    ),
    "an inequality or an equation": (
        "{} is not one inequality or equation, so it has no two sides to take means of.",
        "Take each inequality on its own.",
    ),
    "a range that is free of its own variable": (
        "{} depends on the variable that is summed or averaged over.", _RENAME
    ),
    "a sum and an average that are free of each other": (
        "In {}, the length of the sum or the measure varies, so the two cannot be exchanged.",
        "Sum up to a fixed step, with an indicator in the summand.",
    ),
    "an outer time no later than the inner one": (
        "In {}, the outer time is not shown to come first.",
        "Write the earlier time outside, as in E(i - 1, E(i, f)).",
    ),
    "two different variables": (
        "{} is not a mean inside another over a different variable.",
        "Use tower() for two expectations, and over= to give each average its own variable.",
    ),
    # Supermartingales, and δ
    "E(i - 1, exp(g)) <= 1": (
        "{} is not of the form E(i - 1, exp(g)) <= 1.",
        "Divide by the right side: subtract its logarithm inside the exponential.",
    ),
    "a fact that holds at every step": (
        "The inequality is proved only where {}, and a supermartingale needs it at every step.",
        "Prove that guard, or cover the other case too with cases=.",
    ),
    "E(0, Z) <= c": (
        "{} is not a bound on a mean, which Markov's inequality starts from.",
        "Prove E(0, Z) <= c first, with <= and not <.",
    ),
    "the plain mean E(0, Z)": (
        "{} is a conditional mean, and Markov's inequality needs the plain one.",
        "Take expect(0, …) of both sides, and use tower().",
    ),
    "a last step free of k": (
        "The last index {} depends on the index of the union.", "Give last= a fixed number."
    ),
    "hypotheses free of k": (
        "The hypothesis {} is about one value of the index of the union.",
        "State it for every value, with Every(…).",
    ),
}  # fmt: skip


for _heads in ("average", "expect", "sum", "average or expect", "expect or average"):
    _wanted = " or ".join(_MEANS[head] for head in _heads.split(" or "))
    WORDING[_heads] = (
        f"This step needs {_wanted}, but it finds {{}}.",
        "Give it that term alone, with no factor. If that term is inside another mean, exchange "
        "the two first, with tonelli.",
    )
