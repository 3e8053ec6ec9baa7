import os

from hypothesis import HealthCheck, settings

# GENET_EXAMPLES=20 multiplies the number of random models, and draws new ones.
EFFORT = int(os.environ.get("GENET_EXAMPLES", "1"))
settings.register_profile(
    "genet", max_examples=25 * EFFORT, derandomize=EFFORT == 1, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("genet")
