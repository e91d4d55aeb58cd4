USTRUCT()
struct FInner { GENERATED_BODY() UPROPERTY() float X; float Scratch; };
USTRUCT()
struct FStats
{
	GENERATED_BODY()
	FStats() { Hash = FCrc::MemCrc32(&Hp, 4); View = MakeArrayView(&Hp, 1); Ptr = &Inner.Scratch; }
	UPROPERTY() float Hp;
	UPROPERTY() FInner Inner;
	uint32 Hash;
	TArrayView<float> View;
	float* Ptr;
	// Correct: none of these changes what is sent.
	void Rehash() { Hash = FCrc::MemCrc32(&Hp, 4); }
	void Rebind() { View = MakeArrayView(&Hp, 1); }
	void Scribble() { *Ptr = 1; }
};
UCLASS()
class AThing : public AActor
{
	GENERATED_BODY()
	AThing() { NetDormancy = DORM_DormantAll; }
	UPROPERTY(Replicated) FStats S;
	UFUNCTION(BlueprintCallable) void A() { S.Rehash(); }
	UFUNCTION(BlueprintCallable) void B() { S.Rebind(); }
	UFUNCTION(BlueprintCallable) void C() { S.Scribble(); }
};
