"""The `try` extra: mistral.rs is a small download, and runs only the common families of models."""

import os

from huggingface_hub import snapshot_download

from bot.models.failures import too_long
from bot.models.local.engine import REPETITION_PENALTY, Job
from bot.models.prices import Usage

os.environ.setdefault("RUST_LOG", "off")  # it logs to standard output, which is the answer's

from mistralrs import ChatCompletionRequest, ModelDType, Runner, Which


class Engine:
    """A model in mistral.rs."""

    def __init__(self, model_id: str) -> None:
        # Its own downloader knows nothing of the system's certificates.
        folder = snapshot_download(model_id, allow_patterns=["*.json", "*.jinja", "*.safetensors"])
        self._runner = Runner(Which.Plain(folder, dtype=ModelDType.F32))

    def generate(self, job: Job) -> tuple[str, Usage]:
        request = ChatCompletionRequest(
            job.messages,
            "default",
            max_tokens=job.most,
            temperature=0,
            repetition_penalty=REPETITION_PENALTY,
            enable_thinking=False,
            stream=True,
        )
        pieces, usage = [], Usage()
        try:
            for chunk in self._runner.send_chat_completion_request(request):
                pieces.append(chunk.choices[0].delta.content or "")
                job.write(pieces[-1])
                if chunk.usage:
                    usage = Usage(chunk.usage.prompt_tokens, chunk.usage.completion_tokens)
                if job.stop.is_set():
                    break
        except ValueError as error:
            if "sequence length" in str(error):
                raise too_long(job.call.model) from error
            raise
        return "".join(pieces), usage
