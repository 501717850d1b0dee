"""A scorecard as it is printed: the holes across the top, and a row for par, for stroke index and for each tee.

A *tee* is a set of starting places, named by a colour. Its row gives each hole's length, and its *rating* and *slope*
say how hard the course is from there. The *stroke index* ranks the holes, and American cards call it "Handicap".
*Out* and *In* are the sums of the first nine holes and of the last.

`labels` reads the words at the start of a row, `grid` the figures under the holes, and `tees` puts them together.
`typed` reads one tee from a form.
"""
