# The demo in Chinese.
preset: demo-zh
language: zh
