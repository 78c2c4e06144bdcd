"""The default method as a choice of steps."""

from tablext_es.extend.auto.choose import choose
from tablext_es.extend.auto.consolidate import consolidate
from tablext_es.extend.auto.rank import group_and_sift, rank
from tablext_es.extend.auto.search import search
from tablext_es.extend.auto.select import select
from tablext_es.extend.method import Method

AUTO = Method(search, select, group_and_sift, choose, consolidate, rank)
