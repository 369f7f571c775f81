"""The wordings from which the demo's releases are put together."""

SIMULATED = "This release is simulated: every name and fact in it is invented."

COURTS = (
    ("Southern District of New York", "S.D.N.Y."),
    ("Northern District of California", "N.D. Cal."),
    ("District of Massachusetts", "D. Mass."),
    ("Northern District of Illinois", "N.D. Ill."),
    ("District of New Jersey", "D.N.J."),
)
JOBS = ("controller", "vice president", "director", "financial analyst", "general counsel")
STORIES = {
    "merger": {
        "secret": "{acquirer} was in talks to acquire {short}",
        "news": "that it had agreed to be acquired by {acquirer}",
        "occasion": "a merger announcement",
        "traded": "purchased",
        "moved": "rose",
        "benefit": "illegal profits",
    },
    "good": {
        "secret": "{short}'s quarterly earnings would beat forecasts",
        "news": "better than expected quarterly earnings",
        "occasion": "an earnings announcement",
        "traded": "bought",
        "moved": "rose",
        "benefit": "illicit profits",
    },
    "bad": {
        "secret": "{short}'s quarterly revenue would fall short of its guidance",
        "news": "disappointing quarterly financial results",
        "occasion": "a negative earnings announcement",
        "traded": "sold",
        "moved": "fell",
        "benefit": "losses avoided",
    },
}

HEADLINE = (
    "SEC Charges Former {short} {Job} with Insider Trading",
    "SEC Files Insider Trading Case Over {short} Stock",
    "SEC Sues {Job} Over Trades Made Before Company News",
)
CHARGING = (
    "On {filed}, the Securities and Exchange Commission charged {defendants} with insider trading"
    " in the securities of {company} ahead of {occasion}.",
    "The Securities and Exchange Commission today sued {defendants} in the {court}, alleging"
    ' illegal trading in the stock of {company} ("{short}") before {occasion}.',
    "A complaint filed on {filed} in the {court} accuses {defendants} of misusing material"
    " nonpublic information about {company}.",
)
LEARNING = (
    "According to the complaint, {source}, then the {job} of {short}, learned on {learned} that"
    " {secret}.",
    "The SEC alleges that on {learned}, while working as {short}'s {job}, {source_surname} learned"
    " that {secret}.",
    "The complaint alleges that {source_surname}, a former {job} at {short}, was told in confidence"
    " on {learned} that {secret}.",
)
TIPPING = (
    "{tipper} allegedly tipped {tippee}, a {tie}.",
    "The complaint says that {tipper} passed the information to a {tie}, {tippee}.",
    "{tippee}, who was {tipper}'s {tie}, allegedly received the news from {tipper}.",
)
TRADING = (
    "Beginning on {first_trade}, {traders} allegedly {traded} {short} stock.",
    "{traders} {traded} shares of {short} on {first_trade}, and again in the days that followed.",
    "On {first_trade}, the SEC alleges, {traders} {traded} {short} securities on the basis of that"
    " information.",
)
NEWS = (
    "On {announced}, {short} announced {news}, and its stock price {moved} by {move}%.",
    "When {short} publicly announced {news} on {announced}, its shares {moved} {move}%.",
    "{short}'s stock {moved} about {move}% after the company's {announced} announcement.",
)
PROFIT = (
    "The trading allegedly produced {benefit} of {gain}.",
    "In all, the {benefit} came to {gain}, according to the complaint.",
    "The SEC puts the total {benefit} at approximately {gain}.",
)
OUTCOME = (
    "The complaint charges {surnames} with violating Section 10(b) of the Securities Exchange Act"
    " of 1934 and Rule 10b-5, and seeks injunctions, disgorgement and civil penalties.",
    "The SEC's action, under Section 10(b) of the Exchange Act and Rule 10b-5, is pending.",
    "Without admitting or denying the allegations, {source_surname} agreed to an injunction and to"
    " pay disgorgement of {gain} and a civil penalty of {penalty}.",
)
STAFF = (
    "The SEC's investigation was conducted by {investigator} and supervised by {supervisor}.",
    "{investigator} investigated the matter for the SEC, under the supervision of {supervisor}.",
)
JUDGMENT_HEADLINE = (
    "SEC Obtains Final Judgment in {short} Insider Trading Case",
    "Court Orders Former {Job} to Pay Penalty for Insider Trading",
)
JUDGMENT = (
    "On {decided}, Judge {judge} of the {court} entered a final judgment against {source}. The"
    " SEC's complaint alleged insider trading in the stock of {company} before its {announced}"
    " announcement of the news that {secret}. The judgment orders {source_surname} to pay"
    " disgorgement of {gain}, prejudgment interest of {interest}, and a civil penalty of"
    " {penalty}.",
    "The {court} entered a final judgment on {decided} against {source}, whom the SEC had charged"
    " with insider trading in {company} securities ahead of {occasion} on {announced}. Without"
    " admitting or denying the allegations, {source_surname} consented to pay a civil penalty of"
    " {penalty} and to be barred from serving as an officer or director for five years.",
)
OTHER_FRAUDS = (
    (
        "SEC Halts Alleged Ponzi Scheme",
        "The Securities and Exchange Commission obtained an asset freeze against {defendants}, who"
        " allegedly raised {amount} from {investors} investors in notes of {company} and used new"
        " investors' money to pay earlier ones.",
    ),
    (
        "SEC Charges Executive with Accounting Fraud",
        "On {filed}, the Securities and Exchange Commission charged {defendants} with overstating"
        " the revenue of {company} by {amount}. The complaint alleges that {surnames} booked sales"
        " that never took place and lied to the auditors.",
    ),
    (
        "SEC Charges Promoter in Pump-and-Dump Scheme",
        "The Securities and Exchange Commission alleges that {defendants} hid the fact that company"
        " insiders controlled the shares of {company}, touted the penny stock in false e-mails, and"
        " sold {amount} of unregistered shares into the demand.",
    ),
    (
        "SEC Charges Adviser with Defrauding Clients",
        "According to a complaint filed in the {court}, {defendants}, an investment adviser, took"
        " {amount} from {investors} clients and sent them forged account statements.",
    ),
    (
        "SEC Charges Sales Manager with Foreign Bribery",
        "The Securities and Exchange Commission charged {defendants} with paying bribes to win"
        " {amount} of government contracts abroad for {company}, and with falsifying its books.",
    ),
)
