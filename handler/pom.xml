<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.trailbridge</groupId>
    <artifactId>trailbridge</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>trailbridge-handler</artifactId>
  <description>The GoldenGate handler that writes to BigQuery</description>

  <properties>
    <!-- GoldenGate 23ai runs handlers on Java 17. -->
    <maven.compiler.release>17</maven.compiler.release>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.trailbridge</groupId>
      <artifactId>ogg-java-adapter-api</artifactId>
      <version>${project.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>com.google.cloud</groupId>
      <artifactId>google-cloud-bigquery</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.cloud</groupId>
      <artifactId>google-cloud-bigquerystorage</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.cloud</groupId>
      <artifactId>google-cloud-storage</artifactId>
    </dependency>
    <dependency>
      <groupId>tools.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.avro</groupId>
      <artifactId>avro</artifactId>
    </dependency>
    <dependency>
      <groupId>org.xerial.snappy</groupId>
      <artifactId>snappy-java</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.failsafe</groupId>
      <artifactId>failsafe</artifactId>
      <version>3.3.2</version>
    </dependency>
    <dependency>
      <groupId>com.github.jsqlparser</groupId>
      <artifactId>jsqlparser</artifactId>
      <version>5.4</version>
    </dependency>
    <dependency>
      <groupId>io.micrometer</groupId>
      <artifactId>micrometer-registry-jmx</artifactId>
      <version>1.18.1</version>
    </dependency>
    <dependency>
      <groupId>io.micrometer</groupId>
      <artifactId>micrometer-registry-prometheus</artifactId>
      <version>1.18.1</version>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.5.1</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <profiles>
    <!-- target/trailbridge-handler.jar, for gg.classpath. The module's own artifact stays thin. -->
    <profile>
      <id>self-contained-jar</id>
      <activation>
        <property>
          <name>!quick</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-shade-plugin</artifactId>
            <executions>
              <execution>
                <goals>
                  <goal>shade</goal>
                </goals>
              </execution>
            </executions>
            <configuration>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <outputFile>${project.build.directory}/trailbridge-handler.jar</outputFile>
              <artifactSet>
                <excludes>
                  <!-- For Arrow results, gRPC to Cloud Storage and preview APIs, none of them used. -->
                  <exclude>org.conscrypt:*</exclude>
                  <exclude>org.apache.arrow:*</exclude>
                  <exclude>com.google.flatbuffers:*</exclude>
                  <exclude>io.netty:*</exclude>
                  <exclude>io.grpc:grpc-xds</exclude>
                  <exclude>io.grpc:grpc-rls</exclude>
                  <exclude>io.grpc:grpc-services</exclude>
                  <exclude>io.grpc:grpc-googleapis</exclude>
                  <exclude>io.grpc:grpc-grpclb</exclude>
                  <exclude>io.grpc:grpc-opentelemetry</exclude>
                  <exclude>dev.cel:*</exclude>
                  <exclude>com.google.re2j:*</exclude>
                  <exclude>com.google.cloud:google-cloud-monitoring</exclude>
                  <exclude>com.google.cloud.opentelemetry:*</exclude>
                  <exclude>io.opentelemetry.contrib:*</exclude>
                  <exclude>com.google.api.grpc:proto-google-cloud-monitoring-v3</exclude>
                  <exclude>com.google.api.grpc:*-bigquerystorage-v1alpha</exclude>
                  <exclude>com.google.api.grpc:*-bigquerystorage-v1beta*</exclude>
                  <!-- Annotations. -->
                  <exclude>org.jspecify:*</exclude>
                  <exclude>org.checkerframework:*</exclude>
                  <exclude>com.google.code.findbugs:*</exclude>
                  <exclude>com.google.android:annotations</exclude>
                  <exclude>org.codehaus.mojo:*</exclude>
                </excludes>
              </artifactSet>
              <filters>
                <filter>
                  <artifact>*:*</artifact>
                  <excludes>
                    <exclude>module-info.class</exclude>
                    <exclude>META-INF/versions/**</exclude>
                    <exclude>META-INF/MANIFEST.MF</exclude>
                    <exclude>META-INF/*.SF</exclude>
                    <exclude>META-INF/*.DSA</exclude>
                    <exclude>META-INF/*.RSA</exclude>
                    <exclude>META-INF/INDEX.LIST</exclude>
                    <exclude>META-INF/DEPENDENCIES</exclude>
                    <exclude>META-INF/native-image/**</exclude>
                    <exclude>META-INF/proguard/**</exclude>
                    <exclude>**/*.proto</exclude>
                    <!-- These would change what the rest of Replicat's JVM gets. -->
                    <exclude>META-INF/services/java*</exclude>
                    <exclude>META-INF/services/reactor.*</exclude>
                  </excludes>
                </filter>
              </filters>
              <!-- GoldenGate puts its own libraries first on one shared class path. Only Snappy keeps
                   its package, which its native code names. -->
              <relocations>
                <relocation><pattern>com.google.</pattern><shadedPattern>io.trailbridge.shaded.com.google.</shadedPattern></relocation>
                <relocation><pattern>com.fasterxml.</pattern><shadedPattern>io.trailbridge.shaded.com.fasterxml.</shadedPattern></relocation>
                <relocation><pattern>com.ctc.</pattern><shadedPattern>io.trailbridge.shaded.com.ctc.</shadedPattern></relocation>
                <relocation><pattern>com.codahale.</pattern><shadedPattern>io.trailbridge.shaded.com.codahale.</shadedPattern></relocation>
                <relocation><pattern>tools.jackson.</pattern><shadedPattern>io.trailbridge.shaded.tools.jackson.</shadedPattern></relocation>
                <relocation><pattern>dev.failsafe.</pattern><shadedPattern>io.trailbridge.shaded.dev.failsafe.</shadedPattern></relocation>
                <relocation><pattern>io.grpc.</pattern><shadedPattern>io.trailbridge.shaded.io.grpc.</shadedPattern></relocation>
                <relocation><pattern>io.micrometer.</pattern><shadedPattern>io.trailbridge.shaded.io.micrometer.</shadedPattern></relocation>
                <relocation><pattern>io.opencensus.</pattern><shadedPattern>io.trailbridge.shaded.io.opencensus.</shadedPattern></relocation>
                <relocation><pattern>io.opentelemetry.</pattern><shadedPattern>io.trailbridge.shaded.io.opentelemetry.</shadedPattern></relocation>
                <relocation><pattern>io.perfmark.</pattern><shadedPattern>io.trailbridge.shaded.io.perfmark.</shadedPattern></relocation>
                <relocation><pattern>io.prometheus.</pattern><shadedPattern>io.trailbridge.shaded.io.prometheus.</shadedPattern></relocation>
                <relocation><pattern>net.sf.jsqlparser.</pattern><shadedPattern>io.trailbridge.shaded.net.sf.jsqlparser.</shadedPattern></relocation>
                <relocation><pattern>org.apache.avro.</pattern><shadedPattern>io.trailbridge.shaded.org.apache.avro.</shadedPattern></relocation>
                <relocation><pattern>org.apache.commons.</pattern><shadedPattern>io.trailbridge.shaded.org.apache.commons.</shadedPattern></relocation>
                <relocation><pattern>org.apache.http.</pattern><shadedPattern>io.trailbridge.shaded.org.apache.http.</shadedPattern></relocation>
                <relocation><pattern>org.codehaus.</pattern><shadedPattern>io.trailbridge.shaded.org.codehaus.</shadedPattern></relocation>
                <relocation><pattern>org.HdrHistogram.</pattern><shadedPattern>io.trailbridge.shaded.org.HdrHistogram.</shadedPattern></relocation>
                <relocation><pattern>org.json.</pattern><shadedPattern>io.trailbridge.shaded.org.json.</shadedPattern></relocation>
                <relocation><pattern>org.threeten.</pattern><shadedPattern>io.trailbridge.shaded.org.threeten.</shadedPattern></relocation>
                <!-- Netty looks for its native TLS under a name made from its package. -->
                <relocation>
                  <rawString>true</rawString>
                  <pattern>META-INF/native/(lib|)io_grpc_netty_shaded_</pattern>
                  <shadedPattern>META-INF/native/$1io_trailbridge_shaded_io_grpc_netty_shaded_</shadedPattern>
                </relocation>
              </relocations>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ServicesResourceTransformer"/>
                <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
                  <resource>META-INF/LICENSE</resource>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
                  <resource>META-INF/LICENSE.txt</resource>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
                  <resource>META-INF/NOTICE</resource>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.AppendingTransformer">
                  <resource>META-INF/NOTICE.txt</resource>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer">
                  <manifestEntries>
                    <Implementation-Title>Trailbridge</Implementation-Title>
                    <Implementation-Version>${project.version}</Implementation-Version>
                  </manifestEntries>
                </transformer>
              </transformers>
            </configuration>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
