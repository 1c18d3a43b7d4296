"""Users' formulas and words, made safe to set in LaTeX and in HTML.

A formula is never copied into a report. It is read into a tree that can hold only the commands
of `vocabulary`, and written out again; whatever else it holds is shown as text.
"""
