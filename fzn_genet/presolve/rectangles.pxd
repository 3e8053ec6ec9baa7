from cython cimport final
from libcpp.vector cimport vector

from fzn_genet.core.types cimport Value, Var

cdef struct Rectangle:
    Var across, along, breadth, length  # its place and size
    Value narrow, wide  # its least and greatest breadth; they differ if it may be turned
    Value area


@final
cdef class Strip:
    """Rectangles go side by side across a strip, and should reach as little as possible along it."""
    cdef vector[Rectangle] rectangles
    cdef Value left, right, floor
