package io.trailbridge.bigquery;

import io.grpc.CallOptions;
import io.grpc.ClientCall;
import io.grpc.ForwardingClientCall.SimpleForwardingClientCall;
import io.grpc.ForwardingClientCallListener.SimpleForwardingClientCallListener;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.Status;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/**
 * Spreads calls over as few connections as will carry them.
 *
 * <p>Google allows 100 calls on a connection and queues the rest, for ever if those 100 are append
 * streams. So no channel here has more than {@link #CALLS_PER_CONNECTION} open calls. Taking turns,
 * as Google's own pool does, cannot promise that when short and long calls alternate.
 */
final class ChannelPool extends ManagedChannel {
  static final int CALLS_PER_CONNECTION = 90;

  private record Member(ManagedChannel channel, AtomicInteger calls) {}

  private final Supplier<ManagedChannel> newChannel;
  private final List<Member> members = new CopyOnWriteArrayList<>();

  ChannelPool(Supplier<ManagedChannel> newChannel) {
    this.newChannel = newChannel;
    members.add(new Member(newChannel.get(), new AtomicInteger()));
  }

  @Override
  public <Q, A> ClientCall<Q, A> newCall(MethodDescriptor<Q, A> method, CallOptions options) {
    Member member = reserve();
    return new SimpleForwardingClientCall<>(member.channel().newCall(method, options)) {
      @Override
      public void start(Listener<A> listener, Metadata headers) {
        super.start(
            new SimpleForwardingClientCallListener<>(listener) {
              @Override
              public void onClose(Status status, Metadata trailers) {
                member.calls().decrementAndGet();
                super.onClose(status, trailers);
              }
            },
            headers);
      }
    };
  }

  private synchronized Member reserve() {
    for (Member member : members) {
      if (member.calls().get() < CALLS_PER_CONNECTION || isShutdown()) {
        member.calls().incrementAndGet();
        return member;
      }
    }
    Member added = new Member(newChannel.get(), new AtomicInteger(1));
    members.add(added);
    return added;
  }

  @Override
  public String authority() {
    return members.get(0).channel().authority();
  }

  @Override
  public synchronized ManagedChannel shutdown() {
    members.forEach(member -> member.channel().shutdown());
    return this;
  }

  @Override
  public synchronized ManagedChannel shutdownNow() {
    members.forEach(member -> member.channel().shutdownNow());
    return this;
  }

  @Override
  public boolean isShutdown() {
    return members.get(0).channel().isShutdown();
  }

  @Override
  public boolean isTerminated() {
    return members.stream().allMatch(member -> member.channel().isTerminated());
  }

  @Override
  public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
    long deadline = System.nanoTime() + unit.toNanos(timeout);
    for (Member member : members) {
      member.channel().awaitTermination(deadline - System.nanoTime(), TimeUnit.NANOSECONDS);
    }
    return isTerminated();
  }
}
