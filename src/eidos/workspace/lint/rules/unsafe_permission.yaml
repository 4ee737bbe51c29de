# What an approval must not let through unseen. Each stands for all commands of its kind: the
# last word is one that no narrow approval names.
run any code: [
  sh -c zq, bash -c zq, zsh -c zq, eval zq, sudo zq, xargs zq, python -c zq, python3 -c zq,
  python -c 'zq', python3 -c 'zq', python -c "zq", python3 -c "zq", node -e zq, ruby -e zq,
  perl -e zq, npx zq, bunx zq, uvx zq, pnpm dlx zq, uv run zq, docker run zq, ssh zq]
delete any file: [rm -rf zq]
send data anywhere: [curl zq, wget zq]
publish: [git push --force zq, gh pr merge zq, npm publish zq]
