"""The base of every compiled search: it may ignore any hint. portfolio/engine.py explains each member."""


cdef class Search:
    @property
    def appetite(self):
        return 1

    def start_from(self, values, penalties):
        pass

    def expect(self, cost):
        pass

    def heed(self, bounds):
        pass

    def publish(self, bounds):
        pass
