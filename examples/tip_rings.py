"""List the largest rings of alleged tips, and how far each one's news travelled.

Usage: python examples/tip_rings.py cases.db
"""

import sys

import networkx as nx

from tippee.kb import KnowledgeBase

with KnowledgeBase(sys.argv[1]) as kb:
    network = kb.tip_network()

print("Largest rings of alleged tips", "(simulated)" if network.graph["simulated"] else "")
for people in sorted(nx.weakly_connected_components(network), key=len, reverse=True)[:10]:
    ring = network.subgraph(people)
    steps = max(max(reach.values()) for _, reach in nx.shortest_path_length(ring))
    cases = sorted({case for *_, cases in ring.edges(data="cases") for case in cases})
    print(f"{len(people):3} people, up to {steps} steps from a source: {', '.join(cases)}")
