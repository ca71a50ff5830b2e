"""Runs a SmolLM2 model on 127.0.0.1 with llama.cpp, to try or test the `llm:MODEL` teammate.

What is missing is fetched once, into your cache folder: llama.cpp from conda-forge (with
micromamba, unless llama-server is on your PATH) and the model from Hugging Face.
"""

import argparse
import os
import shutil
import subprocess
import sys
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

HOME = user_cache_path("matchme") / "llama"
SIZES = ("135M", "1.7B")


def model_name(size: str) -> str:
    return f"SmolLM2-{size}-Instruct"


def model_file(size: str) -> Path:
    return HOME / f"{model_name(size)}-q8_0.gguf"


def server_program() -> str | None:
    return shutil.which("llama-server") or shutil.which("llama-server", path=HOME / "env" / "bin")


def server_command(size: str, port: int) -> list[str]:
    return [
        *(server_program() or "llama-server", "--model", str(model_file(size))),
        *("--alias", model_name(size), "--host", "127.0.0.1", "--port", str(port)),
        # With one slot, each question finds the prompt's fixed opening already computed.
        *("--parallel", "1", "--ctx-size", "2048", "--cache-ram", "1024"),
    ]


def set_up(size: str) -> None:
    HOME.mkdir(parents=True, exist_ok=True)
    with FileLock(HOME / "set-up.lock"):
        if not server_program():
            _install_llama_cpp()
        if not model_file(size).exists():
            _fetch_model(size)


def _install_llama_cpp() -> None:
    if not shutil.which("micromamba"):
        sys.exit("Error: install llama.cpp, so that llama-server is on your PATH, or micromamba.")
    print("Installing llama.cpp from conda-forge.", flush=True)
    create = ["micromamba", "create", "--yes", "--quiet", "--prefix", str(HOME / "env")]
    if subprocess.run([*create, "--channel", "conda-forge", "llama.cpp"]).returncode:
        sys.exit("Error: micromamba could not install llama.cpp.")


def _fetch_model(size: str) -> None:
    from huggingface_hub import snapshot_download
    from llm_gguf import convert

    print(f"Downloading and converting {model_name(size)}.", flush=True)
    checkpoint = snapshot_download(
        f"HuggingFaceTB/{model_name(size)}",
        allow_patterns=["config.json", "tokenizer*.json", "model.safetensors"],
    )
    convert(Path(checkpoint), model_file(size))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", choices=SIZES, default="135M", help="135M only suits tests")
    parser.add_argument("--port", type=int, default=8080)
    parser.add_argument("--set-up-only", action="store_true", help="fetch, but do not serve")
    options = parser.parse_args()
    try:
        set_up(options.size)
    except (OSError, ImportError) as error:
        sys.exit(f"Error: {error}")
    if options.set_up_only:
        return
    print(f"export MATCHME_LLM_BASE_URL=http://127.0.0.1:{options.port}/v1")
    print(f"matchme play --teammate llm:{model_name(options.size)}", flush=True)
    command = server_command(options.size, options.port)
    os.execv(command[0], command)


if __name__ == "__main__":
    main()
