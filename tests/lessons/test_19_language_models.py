"""Lesson 19's answers against independent ones, its claims, and its optional section."""

from itertools import combinations, cycle, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy.stats import binom, entropy

from autograder.build.answers import run_source
from rlcourse.challenges.step_budget import BudgetSpent
from rlcourse.challenges.subtraction import Subtraction, challenge
from rlcourse.envs import arithmetic
from tests.support.lessons import LESSONS, solutions, solved

torch = pytest.importorskip("torch", reason="this needs PyTorch")
LESSON = "19_language_models"
S = solutions(LESSON)


@given(st.lists(st.booleans(), min_size=1, max_size=8), st.data())
def test_pass_at_k_is_the_share_of_choices_with_a_right_reply(marks, data):
    k = data.draw(st.integers(1, len(marks)))
    listed = np.mean([any(choice) for choice in combinations(marks, k)])
    assert S["pass_at_k"](np.array([sum(marks)]), len(marks), k) == pytest.approx(listed)


def test_pass_at_k_is_unbiased():
    estimates = [S["pass_at_k"](np.array([count]), 10, 4) for count in range(11)]
    assert binom.pmf(range(11), 10, 0.2) @ estimates == pytest.approx(1 - 0.8**4)


@given(st.integers(1, 999), st.integers(1, 999), st.text("0123456789+-=.", max_size=5))
def test_both_verifiers_give_full_marks_to_the_right_reply_alone(a, b, text):
    prompt, right = f"{a}+{b}=", "".join(reversed(f".{a + b}"))
    reply = "".join(text.partition(".")[:2])
    for verifier in (S["verify_sum"], S["partial_credit"]):
        assert verifier(prompt, right) == 1
        assert (verifier(prompt, reply) == 1) == (reply == right)


def test_the_chances_of_all_replies_add_up_to_1():
    """With three kinds of token, a reply of up to three is one of 15."""
    tokens = torch.tensor([[2, *rest] for rest in product(range(3), repeat=3)])
    table = torch.from_numpy(np.random.default_rng(0).normal(size=(3, 3)))
    mask = S["reply_mask"](tokens, 1, 2)
    chances = S["token_log_probs"](table[tokens], tokens, mask).sum(dim=1).exp()
    by_reply = {tuple(row[kept].tolist()): p.item() for row, kept, p in zip(tokens, mask, chances)}
    assert len(by_reply) == 15 and sum(by_reply.values()) == pytest.approx(1)


def test_the_kl_term_averages_to_the_kl_divergence():
    own, reference = np.random.default_rng(0).dirichlet(np.ones(5), 2)
    rest = torch.zeros(1), torch.tensor([[True]]), 0.2, 1.0, "batch"
    logs = torch.from_numpy(np.log([own, own, reference]).T)[:, :, None, None]
    terms = np.array([S["grpo_loss"](*tables, *rest).item() for tables in logs])
    assert (terms >= 0).all() and own @ terms == pytest.approx(entropy(own, reference))


def test_the_kl_terms_gradient_is_that_of_the_divergence_with_the_models_exchanged():
    own, reference = torch.from_numpy(np.random.default_rng(0).dirichlet(np.ones(5), 2))
    logits = own.log().requires_grad_()
    rest = torch.zeros(1), torch.tensor([[True]]), 0.2, 1.0, "batch"
    logs = torch.stack([logits.log_softmax(0), own.log(), reference.log()]).T[:, :, None, None]
    (own @ torch.stack([S["grpo_loss"](*tables, *rest) for tables in logs])).backward()
    # KL(reference || own) is a cross-entropy plus a constant, so this is its gradient.
    assert_allclose(logits.grad, own - reference)


def test_the_first_update_follows_the_plain_policy_gradient():
    log_probs = torch.tensor([[-1.0, -2.0], [-0.5, -3.0]], requires_grad=True)
    advantages, mask = torch.tensor([1.0, -2.0]), torch.tensor([[True, True], [True, False]])
    S["grpo_loss"](log_probs, log_probs, log_probs, advantages, mask, 0.2, 0.5, "fixed").backward()
    assert_allclose(log_probs.grad, [[-1 / 4, -1 / 4], [2 / 4, 0]])


def test_the_challenge_marks_differences_and_keeps_to_its_budget():
    env = Subtraction(budget=5)
    replies = ["740.", "74.", "047.", "7400.", "7-0."]
    with pytest.raises(ValueError, match="not a training prompt"):
        env.verify(arithmetic.held_out_prompts(1, "-")[0], "000.")
    with pytest.raises(ValueError, match="not a training prompt"):
        env.verify("347+285=", "236.")
    assert [env.verify("632-585=", reply) for reply in replies] == [1, 0, 0, 0, 0]
    assert env.calls_left == 0
    with pytest.raises(BudgetSpent, match="all 5 calls"):
        env.verify("632-585=", "740.")
    assert env.result().score == pytest.approx(challenge.random_score, abs=0.02)


def test_the_text_gives_the_challenges_levels():
    text = "\n".join(cell["source"] for cell in LESSONS[LESSON].student["cells"])
    assert "The levels are {}, {} and {}".format(*challenge.levels) in text


@pytest.mark.slow
def test_the_base_model_has_its_writers_faults():
    shown = solved(LESSON)
    chances = shown["next_chances"]
    assert chances["2"] > chances["3"] > 0.3 and chances["."] > 0.02
    by_carries = np.array([shown["base_marks"][shown["carries"] == n].mean() for n in range(4)])
    assert by_carries[0] == pytest.approx(0.9, abs=0.06)
    assert_allclose(by_carries[1:] / by_carries[:-1], 0.4, atol=0.1)
    assert shown["base_marks"].mean() == pytest.approx(0.3, abs=0.03)
    assert len({len(reply) for reply in shown["shown"].replies}) >= 3

    receives_a_carry = np.array([[0, 0, 0, 0], [0, 1, 0, 0], [0, 1, 1, 0], [0, 1, 1, 1]], bool)
    token_chances = shown["right_log_probs"][:, 8:12].exp().numpy()
    assert token_chances[receives_a_carry].max() < 0.5
    assert token_chances[~receives_a_carry].min() > 0.9


@pytest.mark.slow
def test_the_length_bias_of_each_way_of_averaging():
    for long, (by_reply, by_batch, fixed) in solved(LESSON)["push_tables"].items():
        assert_allclose(by_reply, [1, 2 / long, -1, -2 / long], rtol=1e-4)
        assert_allclose(fixed, [1, 1, -1, -1], rtol=1e-4)
        if long == 2:
            assert_allclose(by_batch, fixed, rtol=1e-4)
        else:
            assert by_reply[1] + 0.1 < by_batch[1] < 0.9


@pytest.mark.slow
def test_grpo_sharpens_what_the_base_model_could_do_and_little_else():
    shown = solved(LESSON)
    assert shown["accuracies"]["base model"] < 0.4 and min(shown["accuracies"]["after GRPO"]) > 0.9
    assert all(shown["training"]["GRPO"][:n, 35:40].mean() > 0.8 for n in (2, 3))
    before, after = (dict(zip(shown["tries"], shown[k])) for k in ("base_curve", "trained_curve"))
    assert before[8] == pytest.approx(0.8, abs=0.05) and before[64] > 0.97
    assert after[1] - before[1] > 0.5 and abs(after[64] - before[64]) < 0.03

    assert shown["forward_marks"]["after"].mean() < 0.08
    sums = [str(eval(prompt[:-1])) for prompt in shown["solved_forwards"]]
    assert np.mean([digits == digits[::-1] for digits in sums]) > 0.5


@pytest.mark.slow
def test_forward_sums_are_rarely_sampled_and_hard_to_learn_even_from_right_replies():
    model, rng = S["transformer"].pretrained(), np.random.default_rng(0)
    held_out, settings = arithmetic.held_out_prompts(200), S["GRPOSettings"](n_steps=40)

    def verify(prompt, reply):
        return reply == f"{eval(prompt[:-1])}."

    assert (S["count_right"](model, held_out, verify, n=8) > 0).mean() < 0.1
    optimizer = torch.optim.Adam(model.parameters(), settings.learning_rate)
    for _ in range(settings.n_steps * settings.n_updates):
        prompts = arithmetic.training_prompts(settings.n_prompts, rng)
        tokens = S["transformer"].encode([f"{p}{eval(p[:-1])}".ljust(13, ".") for p in prompts])
        mask = S["reply_mask"](tokens, 8, model.end_token)
        optimizer.zero_grad()
        (-S["token_log_probs"](model(tokens), tokens, mask)[mask].mean()).backward()
        optimizer.step()
    assert S["count_right"](model, held_out, verify).mean() < 0.1


@pytest.mark.slow
def test_the_model_cheats_the_flawed_verifier_and_not_the_mended_one():
    shown = solved(LESSON)
    reward, accuracy = shown["flawed_runs"][:, -5:].mean(axis=1).T
    assert reward.min() > 0.95 and accuracy.max() < 0.1
    assert np.mean([len(reply) == 2 for reply in shown["flawed_replies"]]) > 0.4
    first, last = shown["mended_runs"][:, 0], shown["mended_runs"][:, -5:].mean(axis=1)
    assert (last > first + 0.1).all() and last[:, 1].min() > 0.75
    marks = list(map(S["verify_sum"], shown["held_out"][:100] * 3, shown["mended_replies"]))
    assert np.mean(marks) > 0.75


def test_the_verifier_for_english_reads_the_last_number():
    replies = ["47 + 25 = 72.", "72", "72 or 73", "172", "I do not know", ""]
    marks = [S["verify_last_number"]("What is 47 + 25?", reply) for reply in replies]
    assert marks == [1, 1, 0, 0, 0, 0]


@pytest.mark.slow
def test_one_step_of_the_optional_section_on_a_published_model(monkeypatch):
    """Rewards are made to differ, since four real replies may well be all right or all wrong."""
    pytest.importorskip("transformers", reason="this needs Hugging Face's transformers")
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    sampled, rewards = [], cycle([1.0, 0.0])

    def log_chances(model, samples):
        mask = S["reply_mask"](samples.tokens, samples.prompt_length, model.end_token)
        with torch.no_grad():
            return S["token_log_probs"](model(samples.tokens), samples.tokens, mask).sum(dim=1)

    class WatchedModel(S["HubModel"]):
        def sample(self, prompts, rng):
            samples = super().sample(prompts, rng)
            sampled.append((samples, log_chances(self, samples)))
            return samples

    (cell,) = (c for c in LESSONS[LESSON].master["cells"] if c["source"].startswith("USE_HUB"))
    shown = S | dict(
        HubModel=WatchedModel,
        verify_last_number=lambda prompt, reply: next(rewards),
        grpo_parts=[S["grpo_loss"], S["train_grpo"]],
    )
    run_source(cell["source"].replace("USE_HUB_MODEL = False", "USE_HUB_MODEL = True"), shown)

    model, (samples, before) = shown["hub_model"], sampled[0]
    mask = S["reply_mask"](samples.tokens, samples.prompt_length, model.end_token)
    chosen = [row[kept] for row, kept in zip(samples.tokens, mask)]
    assert model.tokenizer.batch_decode(chosen, skip_special_tokens=True) == samples.replies
    assert model.end_token in samples.tokens[0, : samples.prompt_length]
    assert shown["hub_rewards"] == [0.5] and all(samples.replies)
    gains = log_chances(model, samples) - before
    assert gains[::2].sum() > gains[1::2].sum() + 0.1
