package io.trailbridge.localbq.rest;

import io.trailbridge.localbq.Decision;
import io.trailbridge.localbq.Request;
import java.util.function.Function;

/**
 * What a call asks for, not yet done. Its work is given the decision, which may be about its job.
 */
record Operation(Request request, Function<Decision, Reply> work) {}
