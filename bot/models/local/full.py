"""The `local` extra: transformers runs any chat model on the hub, at the price of PyTorch's download."""

from transformers import AutoModelForCausalLM, AutoTokenizer, TextStreamer

from bot.models.failures import too_long
from bot.models.local.engine import REPETITION_PENALTY, Job
from bot.models.prices import Usage


class Engine:
    """A model in PyTorch."""

    def __init__(self, model_id: str) -> None:
        self._tokenizer = AutoTokenizer.from_pretrained(model_id)
        self._model = AutoModelForCausalLM.from_pretrained(model_id, dtype="float32")

    def generate(self, job: Job) -> tuple[str, Usage]:
        prompt = self._tokenizer.apply_chat_template(
            job.messages, add_generation_prompt=True, return_tensors="pt", return_dict=True
        )
        size = prompt["input_ids"].shape[1]
        if size + job.most > getattr(self._model.config, "max_position_embeddings", size + job.most):
            raise too_long(job.call.model)
        streamer = TextStreamer(self._tokenizer, skip_prompt=True, skip_special_tokens=True)
        streamer.on_finalized_text = lambda text, stream_end=False: job.write(text)
        tokens = self._model.generate(
            **prompt,
            max_new_tokens=job.most,
            do_sample=False,
            repetition_penalty=REPETITION_PENALTY,
            streamer=streamer,
            stopping_criteria=[lambda *args, **kwargs: job.stop.is_set()],
        )[0, size:]
        return self._tokenizer.decode(tokens, skip_special_tokens=True), Usage(size, len(tokens))
