USTRUCT()
struct FStat
{
	GENERATED_BODY()
	UPROPERTY() float V;
	FSimpleDelegate OnDirty;
	void Set(float N) { V = N; OnDirty.ExecuteIfBound(); } // expect: skipped
};
UCLASS()
class UVitals : public UActorComponent
{
	GENERATED_BODY()
	UPROPERTY(Replicated) FStat Hp;
	UPROPERTY(Replicated) FStat Mp;
	void GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const override
	{ Super::GetLifetimeReplicatedProps(OutLifetimeProps); FDoRepLifetimeParams P; P.bIsPushBased = true; DOREPLIFETIME_WITH_PARAMS_FAST(UVitals, Hp, P); DOREPLIFETIME_WITH_PARAMS_FAST(UVitals, Mp, P); }
	void BeginPlay() override { Hp.OnDirty.BindUObject(this, &UVitals::HpDirty); Mp.OnDirty.BindUFunction(this, "MpDirty"); }
	void HpDirty() { MARK_PROPERTY_DIRTY_FROM_NAME(UVitals, Hp, this); }
	UFUNCTION() void MpDirty() { MARK_PROPERTY_DIRTY_FROM_NAME(UVitals, Mp, this); }
	UFUNCTION(BlueprintCallable) void Cast() { Mp.Set(1); }
};
