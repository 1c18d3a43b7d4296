"""The search for the small edit that makes a failing step hold. Untrusted: each is judged anew."""

from symcheck.mend.candidates import Candidate, candidates
from symcheck.mend.claim import Screens, mend_claim
from symcheck.mend.kinds import Size
from symcheck.mend.search import find_mend
from symcheck.mend.writing import Written

__all__ = ["Candidate", "Screens", "Size", "Written", "candidates", "find_mend", "mend_claim"]
