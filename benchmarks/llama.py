"""A Llama with random weights and a hidden size of 32, which has the graph of a real one."""

import torch
from transformers import LlamaConfig, LlamaForCausalLM


class _Logits(torch.nn.Module):
    def __init__(self, model: torch.nn.Module) -> None:
        super().__init__()
        self.model = model

    def forward(self, tokens: torch.Tensor) -> torch.Tensor:
        return self.model(tokens, attention_mask=torch.ones_like(tokens), use_cache=False).logits


def llama(layers: int) -> torch.nn.Module:
    torch.manual_seed(0)
    config = LlamaConfig(
        num_hidden_layers=layers,
        hidden_size=32,
        intermediate_size=64,
        num_attention_heads=4,
        num_key_value_heads=2,
        vocab_size=128,
        attn_implementation="eager",
    )
    return _Logits(LlamaForCausalLM(config)).eval()
