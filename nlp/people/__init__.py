"""The people in a matter: who they are, who tipped whom, and what came of it."""
