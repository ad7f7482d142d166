package io.trailbridge.replay.cli;

import java.util.concurrent.Callable;

/** A picocli command from another module, which {@link Main} finds as a service. */
public interface Plugin extends Callable<Integer> {}
