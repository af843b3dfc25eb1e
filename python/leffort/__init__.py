"""A photo in, its whole hierarchy of regions out, in real time on a CPU."""

from leffort._detector import model_path
from leffort._hierarchy import Hierarchy, RegionGraph, load
from leffort._pixels import read_image
from leffort._segment import segment, tracing_load
