"""Walk from a company to its events, their insiders and tips, and the trading around each.

Usage: python examples/company.py cases.db "Acme Widgets"
"""

import sys

from tippee.kb import KnowledgeBase

with KnowledgeBase(sys.argv[1]) as kb:
    company = kb.company(sys.argv[2])
    print(company.name, *company.tickers, "(simulated)" if kb.simulated else "")
    for event in company.events:
        print(f"\n{event.kind}, announced {event.announced}, as alleged in {event.case.id}")
        for insider in event.insiders:
            print(f"  {insider.name}: {insider.status} as of {insider.status_date}")
        for tip in event.tips:
            print(f"  {tip.tipper.name} allegedly tipped {tip.tippee.name} ({tip.relation})")
        volume = event.bars(before=30, after=0)["volume"]
        if len(volume) == 31:
            ratio = volume.loc[-10:-1].mean() / volume.loc[:-11].mean()
            print(f"  Volume in the last 10 days was {ratio:.1f} times that of the 20 before.")
