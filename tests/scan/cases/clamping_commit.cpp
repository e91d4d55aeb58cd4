UCLASS()
class UWallet : public UActorComponent
{
	GENERATED_BODY()
	UPROPERTY(Replicated) int32 Gold;
	int32 BatchDepth;
	void GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const override
	{ Super::GetLifetimeReplicatedProps(OutLifetimeProps); FDoRepLifetimeParams P; P.bIsPushBased = true; DOREPLIFETIME_WITH_PARAMS_FAST(UWallet, Gold, P); }
	void Commit() { Gold = FMath::Clamp(Gold, 0, 100); MARK_PROPERTY_DIRTY_FROM_NAME(UWallet, Gold, this); }
	// Each guard is harmless.
	UFUNCTION(BlueprintCallable) void Add(int32 N) { Gold += N; if (BatchDepth == 0) Commit(); }
	UFUNCTION(BlueprintCallable) void EndBatch() { if (--BatchDepth == 0) Commit(); }
	UFUNCTION(BlueprintCallable) void Give(int32 N, bool bMarkDirty) { Gold += N; if (bMarkDirty) Commit(); }
	UFUNCTION(BlueprintCallable) void Earn(int32 N) { int32 Old = Gold; Gold += N; if (Old != Gold) Commit(); }
};
