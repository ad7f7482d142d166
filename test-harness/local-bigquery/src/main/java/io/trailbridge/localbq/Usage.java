package io.trailbridge.localbq;

import java.util.Map;

/**
 * What clients have used since this process opened the service.
 *
 * @param bytesBilledByTable by {@code project.dataset.table}
 * @param calls by the method of {@link Request}
 * @param quotaRefusals requests and jobs refused for a quota, not counting injected faults
 */
public record Usage(
    long bytesBilled,
    Map<String, Long> bytesBilledByTable,
    long queryJobs,
    long loadJobs,
    long streamsCreated,
    long bytesAppended,
    int openConnections,
    Map<String, Long> calls,
    long quotaRefusals) {}
