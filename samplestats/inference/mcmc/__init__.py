"""Drawing from a posterior. `sampler.sample` takes a `target.Target`, whose priors are `prior.Prior`s."""
