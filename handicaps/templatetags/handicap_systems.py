"""What templates call a handicap system, the figure that it gives, and where a handicap comes from."""

from django import template

from handicaps.working.names import handicap_label, system_in_words, system_name
from handicaps.working.official import age_in_words, dated_in_words, source_in_words

register = template.Library()
register.filter("handicap_label", handicap_label)
register.filter("system_in_words", system_in_words)
register.filter("system_name", system_name)
register.filter("age", age_in_words)
register.filter("dated", dated_in_words)
register.filter("source", source_in_words)
