package io.trailbridge.goldengate;

import io.trailbridge.config.Settings;
import io.trailbridge.config.SettingsReader;
import java.util.HashMap;
import java.util.Map;
import oracle.goldengate.datasource.AbstractHandler;
import oracle.goldengate.datasource.DsConfiguration;
import oracle.goldengate.datasource.TxOpMode;

/**
 * The setters that GoldenGate calls, one for each {@code gg.handler.NAME.*} property. They only
 * collect text, so that every problem is reported at once. The {@code config} package declares what
 * each means, and a test keeps the two in step.
 */
public abstract class SettableHandler extends AbstractHandler {
  private final Map<String, String> values = new HashMap<>();

  protected SettableHandler() {
    super(TxOpMode.op);
  }

  /** Reads what the setters were given, with the rest of the properties file. */
  protected Settings readSettings(DsConfiguration configuration) {
    return SettingsReader.read(
        getName(), configuration.getProperties(), values, System.getProperty("GROUPNAME"));
  }

  public void setAuditLogMode(String value) {
    values.put("auditLogMode", value);
  }

  public void setPipeline(String value) {
    values.put("pipeline", value);
  }

  public void setStateDataset(String value) {
    values.put("stateDataset", value);
  }

  public void setJournalDirectory(String value) {
    values.put("journalDirectory", value);
  }

  public void setSkipInvalidRows(String value) {
    values.put("skipInvalidRows", value);
  }

  public void setInitialLoad(String value) {
    values.put("initialLoad", value);
  }

  public void setInitialLoadCsn(String value) {
    values.put("initialLoadCsn", value);
  }

  public void setTrailEpoch(String value) {
    values.put("trailEpoch", value);
  }

  public void setCheckCommitOrder(String value) {
    values.put("checkCommitOrder", value);
  }

  public void setCheckPermissions(String value) {
    values.put("checkPermissions", value);
  }

  public void setAcceptDdl(String value) {
    values.put("acceptDdl", value);
  }

  public void setProjectId(String value) {
    values.put("projectId", value);
  }

  public void setCredentialsFile(String value) {
    values.put("credentialsFile", value);
  }

  public void setClientEmail(String value) {
    values.put("clientEmail", value);
  }

  public void setPrivateKey(String value) {
    values.put("privateKey", value);
  }

  public void setPrivateKeyId(String value) {
    values.put("privateKeyId", value);
  }

  public void setClientId(String value) {
    values.put("clientId", value);
  }

  public void setImpersonateServiceAccount(String value) {
    values.put("impersonateServiceAccount", value);
  }

  public void setCredentials(String value) {
    values.put("credentials", value);
  }

  public void setDatasetId(String value) {
    values.put("datasetId", value);
  }

  public void setLocation(String value) {
    values.put("location", value);
  }

  public void setKmsKey(String value) {
    values.put("kmsKey", value);
  }

  public void setMetaColumnsTemplate(String value) {
    values.put("metaColumnsTemplate", value);
  }

  public void setPkUpdateHandling(String value) {
    values.put("pkUpdateHandling", value);
  }

  public void setIncludeDeletedColumn(String value) {
    values.put("includeDeletedColumn", value);
  }

  public void setEnableAlter(String value) {
    values.put("enableAlter", value);
  }

  public void setCreateDataset(String value) {
    values.put("createDataset", value);
  }

  public void setCreateTable(String value) {
    values.put("createTable", value);
  }

  public void setAdjustScale(String value) {
    values.put("adjustScale", value);
  }

  public void setMapLargeNumbersAsStrings(String value) {
    values.put("mapLargeNumbersAsStrings", value);
  }

  public void setSourceTimeZone(String value) {
    values.put("sourceTimeZone", value);
  }

  public void setMergeInterval(String value) {
    values.put("mergeInterval", value);
  }

  public void setMaxBatchSize(String value) {
    values.put("maxBatchSize", value);
  }

  public void setMaxJournalSize(String value) {
    values.put("maxJournalSize", value);
  }

  public void setBucket(String value) {
    values.put("bucket", value);
  }

  public void setBucketPath(String value) {
    values.put("bucketPath", value);
  }

  public void setBucketLocation(String value) {
    values.put("bucketLocation", value);
  }

  public void setStorageClass(String value) {
    values.put("storageClass", value);
  }

  public void setBucketKmsKey(String value) {
    values.put("bucketKmsKey", value);
  }

  public void setFileRollInterval(String value) {
    values.put("fileRollInterval", value);
  }

  public void setMaxFileSize(String value) {
    values.put("maxFileSize", value);
  }

  public void setUrl(String value) {
    values.put("url", value);
  }

  public void setWriteUrl(String value) {
    values.put("writeUrl", value);
  }

  public void setStorageUrl(String value) {
    values.put("storageUrl", value);
  }

  public void setTokenUrl(String value) {
    values.put("tokenUrl", value);
  }

  public void setImpersonationUrl(String value) {
    values.put("impersonationUrl", value);
  }

  public void setProxyServer(String value) {
    values.put("proxyServer", value);
  }

  public void setProxyPort(String value) {
    values.put("proxyPort", value);
  }

  public void setProxyUsername(String value) {
    values.put("proxyUsername", value);
  }

  public void setProxyPassword(String value) {
    values.put("proxyPassword", value);
  }

  public void setConnectionTimeout(String value) {
    values.put("connectionTimeout", value);
  }

  public void setReadTimeout(String value) {
    values.put("readTimeout", value);
  }

  public void setPrometheusPort(String value) {
    values.put("prometheusPort", value);
  }

  public void setPrometheusHost(String value) {
    values.put("prometheusHost", value);
  }

  // Properties of Oracle's handlers that have no effect here.

  public void setBatchSize(String value) {
    values.put("batchSize", value);
  }

  public void setBatchFlushFrequency(String value) {
    values.put("batchFlushFrequency", value);
  }

  public void setIgnoreUnknownValues(String value) {
    values.put("ignoreUnknownValues", value);
  }

  public void setRetries(String value) {
    values.put("retries", value);
  }

  public void setTotalTimeout(String value) {
    values.put("totalTimeout", value);
  }

  public void setConnectionRetries(String value) {
    values.put("connectionRetries", value);
  }

  public void setConnectionRetryIntervalSeconds(String value) {
    values.put("connectionRetryIntervalSeconds", value);
  }

  public void setPathMappingTemplate(String value) {
    values.put("pathMappingTemplate", value);
  }

  public void setStateFileDirectory(String value) {
    values.put("stateFileDirectory", value);
  }

  public void setFileWriteActiveSuffix(String value) {
    values.put("fileWriteActiveSuffix", value);
  }

  public void setInactivityRollInterval(String value) {
    values.put("inactivityRollInterval", value);
  }

  public void setRollOnShutdown(String value) {
    values.put("rollOnShutdown", value);
  }

  public void setFileNameMappingTemplate(String value) {
    values.put("fileNameMappingTemplate", value);
  }

  public void setFileRenameMappingTemplate(String value) {
    values.put("fileRenameMappingTemplate", value);
  }

  public void setFinalizeAction(String value) {
    values.put("finalizeAction", value);
  }

  public void setPartitionByTable(String value) {
    values.put("partitionByTable", value);
  }

  public void setFormat(String value) {
    values.put("format", value);
  }

  public void setEventHandler(String value) {
    values.put("eventHandler", value);
  }

  public void setConnectionId(String value) {
    values.put("connectionId", value);
  }
}
