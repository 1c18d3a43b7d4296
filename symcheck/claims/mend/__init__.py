"""The search for the small edit that makes a failing step hold. Untrusted: each is judged anew."""

from symcheck.claims.mend.candidates import Candidate, candidates
from symcheck.claims.mend.claim import Screens, mend_claim
from symcheck.claims.mend.kinds import Size
from symcheck.claims.mend.search import find_mend
from symcheck.claims.mend.writing import Written

__all__ = ["Candidate", "Screens", "Size", "Written", "candidates", "find_mend", "mend_claim"]
