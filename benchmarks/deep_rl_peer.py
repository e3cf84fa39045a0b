"""Stable-Baselines3's side of a race. `racing.py` runs this file in the peer's own environment.

Takes a list of jobs as JSON on the command line, and prints their results as JSON.
"""

import json
import sys
import time
from typing import Any

import numpy as np
import stable_baselines3
import torch
from stable_baselines3.common.utils import LinearSchedule
from stopping import StopAtScore


def new_model(job: dict, env: Any) -> Any:
    activation = {"relu": torch.nn.ReLU, "tanh": torch.nn.Tanh}[job["activation"]]
    options = dict(job["options"])
    if job.get("rate_falls_to_0"):
        options["learning_rate"] = LinearSchedule(options["learning_rate"], 0, 1)
    return getattr(stable_baselines3, job["algorithm"])(
        "MlpPolicy",
        env,
        policy_kwargs={"net_arch": job["hidden"], "activation_fn": activation},
        seed=job["seed"],
        device="cpu",
        **options,
    )


def time_whole_run(job: dict) -> dict:
    model = new_model(job, job["env"])
    start = time.process_time()
    model.learn(job["n_steps"])
    return {"seconds": time.process_time() - start, "steps": model.num_timesteps}


def time_to_score(job: dict) -> dict:
    env = StopAtScore(job["env"], job["score"], job["seed"])
    model = new_model(job, env)

    def best_actions(states: np.ndarray) -> np.ndarray:
        return model.predict(states, deterministic=True)[0]

    return env.time(lambda: model.learn(job["n_steps"]), best_actions)


def main() -> None:
    jobs = json.loads(sys.argv[1])
    torch.set_num_threads(1)
    # Keep PyTorch's one-off costs out of the timing.
    time_whole_run(jobs[0] | {"n_steps": jobs[0]["options"].get("learning_starts", 0) + 16})
    versions = {module.__name__: module.__version__ for module in (stable_baselines3, torch)}
    results = [time_to_score(job) if "score" in job else time_whole_run(job) for job in jobs]
    print(json.dumps([result | {"versions": versions} for result in results]))


if __name__ == "__main__":
    main()
