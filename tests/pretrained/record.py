"""Writes expected.json: what the models' own libraries give. Needs torch, transformers, sentence-transformers and timm."""

import json
from pathlib import Path

import timm
import torch
from sentence_transformers import SentenceTransformer
from transformers import AutoModelForCausalLM, AutoTokenizer

SENTENCES = ["The cat is asleep on the sofa.", "Naïve 梯度 descent, 3.5 times!", "", "and so on " * 100]
PROMPT = "A computation graph is"


def spread(values: torch.Tensor, step: int) -> list[float]:
    return [round(value, 5) for value in values[::step].tolist()]


torch.set_grad_enabled(False)
embeddings = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2").encode(SENTENCES, convert_to_tensor=True)

tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
gpt2 = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2").eval()
prompt = tokenizer(PROMPT, return_tensors="pt")
written = gpt2.generate(**prompt, max_new_tokens=30, do_sample=False)[0]
logits = gpt2(written[None]).logits[0]

resnet = timm.create_model("resnet18.a1_in1k", pretrained=True).eval()
image = torch.sin(torch.arange(224 * 224 * 3, dtype=torch.float64) ** 1.3 / 500).reshape(1, 224, 224, 3) / 2 + 0.5
mean, std = (torch.tensor(resnet.pretrained_cfg[name]) for name in ("mean", "std"))

expected = {
    "sentences": SENTENCES,
    "embeddings": [spread(row, 4) for row in embeddings],
    "prompt": PROMPT,
    "promptLength": prompt.input_ids.shape[1],
    "tokens": written.tolist(),
    "text": tokenizer.decode(written, clean_up_tokenization_spaces=False),
    "firstLogits": spread(logits[prompt.input_ids.shape[1] - 1], 500),
    "lastLogits": spread(logits[-1], 500),
    "imageLogits": spread(resnet(((image.float() - mean) / std).permute(0, 3, 1, 2))[0], 10),
}
Path(__file__).with_name("expected.json").write_text(json.dumps(expected, ensure_ascii=False) + "\n")
